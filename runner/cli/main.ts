import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { quantities } from '../../language/flow/quantities.ts';
import { logLevels } from '../../language/flow/steps/log.ts';
import manifest from '../../package.json' with { type: 'json' };
import { SetupError } from '../engine/failure.ts';
import { UsageError } from '../host/usage-error.ts';
import { command, example, exitWith, projectCommand } from './command.ts';
import { declareDevice } from './device-commands.ts';
import { declareImport } from './import-commands.ts';
import { templates } from './init-templates.ts';
import { logFormats } from './log-output.ts';
import { declareQueueCommands } from './queue-commands.ts';

/** The `millrace` command. Each command's module loads only when it is asked for, and gives the exit code. */
export async function main(argv: readonly string[]): Promise<void> {
  // A reader such as `head` may go away first.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  try {
    await program().parseAsync(argv, { from: 'user' });
  } catch (error) {
    process.exitCode = report(error);
  }
}

function program(): Command {
  const millrace = new Command('millrace')
    .description(manifest.description)
    .version(manifest.version)
    .showHelpAfterError('Add --help to see the options.')
    .addHelpText('after', example('millrace run orders.flow.yaml'))
    .exitOverride();

  command(
    millrace,
    'init',
    'Start a project from a template. No file is overwritten.',
    'millrace init shop --template api',
  )
    .argument('[folder]', 'where to write it', '.')
    .addOption(new Option('--template <name>', 'what to start from').choices(Object.keys(templates)).default('starter'))
    .option('--list', 'describe the templates instead')
    .option('--json', 'write the result as JSON')
    .action(async (folder, flags) => (await import('./init.ts')).init(folder, flags));

  projectCommand(
    millrace,
    'check',
    'Find mistakes, in all environments, without running anything.',
    'millrace check --format sarif',
  )
    .addOption(
      new Option('--format <name>', 'how findings are written').choices(['text', 'json', 'sarif']).default('text'),
    )
    .action(async (path, flags) => exitWith((await import('./check.ts')).check(path, flags)));

  projectCommand(
    millrace,
    'run',
    'Run a project until it is stopped.',
    'millrace run . --env staging --port 9000 --watch',
  )
    .option('--port <number>', 'the port of the main listener; 0 picks a free one', parsePort)
    .option('--host <address>', 'where listeners that name no host listen; 0.0.0.0 lets other machines in')
    .option('--data <folder>', 'where queues and databases are kept (default: .millrace in the project)')
    .option('--device <type>', 'run only this device type of an Enactor diagram')
    .option(
      '--poll <duration>',
      "in place of the poll intervals of a diagram's queue connectors, such as 200ms",
      parsePoll,
    )
    .option('--watch', 'reload when a file is saved')
    .option('--proceed', 'run the sound flows although others have errors')
    .option('--monitor <[host:]port>', 'serve /health, /ready and /metrics there (host: 127.0.0.1)', parseAddress)
    .option('--otlp <url>', 'send traces to this OpenTelemetry collector, over HTTP', parseUrl)
    .addOption(new Option('--log-format <format>', 'how log lines are written').choices(logFormats).default('text'))
    .addOption(new Option('--log-level <level>', 'the least serious lines to write').choices(logLevels).default('info'))
    .action(async (path, flags) => exitWith((await import('./run.ts')).run(path, flags)));

  projectCommand(millrace, 'test', 'Run the flow tests, with mocks and virtual time.', 'millrace test --filter refund')
    .option('--filter <text>', 'run only the tests whose title holds this text')
    .addOption(
      new Option('--reporter <name>', 'how results are written').choices(['spec', 'junit', 'json']).default('spec'),
    )
    .action(async (path, flags) => exitWith((await import('./test.ts')).test(path, flags)));

  declareQueueCommands(millrace);

  declareDevice(millrace);

  declareImport(millrace);

  const exporting = command(
    millrace,
    'export',
    'Write a project in another form.',
    'millrace export svg . > project.svg',
  );
  projectCommand(
    exporting,
    'openapi',
    "Describe a project's HTTP flows as OpenAPI 3.0, to standard output.",
    'millrace export openapi . > openapi.json',
  )
    .addOption(new Option('--format <name>', 'how it is written').choices(['json', 'yaml']).default('json'))
    .action(async (path, flags) => exitWith((await import('./export-openapi.ts')).exportOpenApi(path, flags)));
  projectCommand(
    exporting,
    'svg',
    "Draw a file's flows, or a folder's project, to standard output.",
    'millrace export svg orders.flow.yaml --theme dark > orders.svg',
  )
    .addOption(new Option('--flow <name>', 'draw just this flow').conflicts('project'))
    .option('--project', 'draw the project that the file is in')
    .addOption(new Option('--theme <theme>', 'the colours').choices(['light', 'dark']).default('light'))
    .action(async (path, flags) => exitWith((await import('./export-svg.ts')).exportSvg(path, flags)));

  projectCommand(
    millrace,
    'build',
    'Write a folder that runs the project with only Node.',
    'millrace build --env production --out ../release',
  )
    .option('--out <folder>', 'where to write it (default: build in the project)')
    .option('--proceed', 'build in spite of warnings, and of errors inside flows')
    .option('--history', 'list past builds and their problems instead')
    .option('--json', 'write the result as JSON')
    .action(async (path, flags) => exitWith((await import('./build.ts')).build(path, flags)));

  command(millrace, 'lsp', 'Start the language server on standard input and output.', 'millrace lsp')
    .addOption(new Option('--stdio').hideHelp())
    .addOption(new Option('--clientProcessId <id>').hideHelp())
    .action(async () => (await import('../../server/main.ts')).serve());

  command(millrace, 'dap', 'Start the debug adapter on standard input and output.', 'millrace dap').action(async () =>
    (await import('../debug/session.ts')).serve(),
  );

  return millrace;
}

function parsePoll(text: string): number {
  const interval = quantities.duration.parse(/^\d+$/.test(text) ? Number(text) : text);
  if (!interval) throw new InvalidArgumentError('A poll interval is a duration above 0, such as 200ms or 5s.');
  return interval;
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('A port is a whole number from 0 to 65535.');
  return Number(text);
}

function parseAddress(text: string): { host: string; port: number } {
  const colon = text.lastIndexOf(':');
  return {
    host: text.slice(0, Math.max(colon, 0)).replace(/^\[|\]$/g, '') || '127.0.0.1',
    port: parsePort(text.slice(colon + 1)),
  };
}

function parseUrl(text: string): string {
  if (!/^https?:$/.test(URL.parse(text)?.protocol ?? ''))
    throw new InvalidArgumentError('Give a URL such as http://127.0.0.1:4318.');
  return text;
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const isFromSystem = error instanceof Error && 'syscall' in error;
  console.error(error instanceof UsageError || error instanceof SetupError || isFromSystem ? error.message : error);
  return error instanceof UsageError ? 2 : 1;
}
