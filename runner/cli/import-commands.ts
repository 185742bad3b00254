import type { Command } from 'commander';
import { command, example } from './command.ts';
import { formats, type Format } from './import-formats.ts';

export function declareImport(millrace: Command): void {
  const importing = command(
    millrace,
    'import',
    'Turn work from another product into a project. No file is overwritten.',
    'millrace import orders.xml --out orders',
  );
  // `millrace import FILE` comes here.
  const byContent = importing
    .command('any', { isDefault: true })
    .description('Pick the importer by what the files hold. This is the default.')
    .addHelpText('after', example('millrace import any src --out orders'));
  takeFiles(byContent, undefined);
  for (const [name, format] of Object.entries(formats)) {
    const declared = takeFiles(command(importing, name, format.description, format.example), format);
    for (const [flag, description] of Object.entries(format.flags ?? {})) declared.option(`--${flag}`, description);
  }
}

function takeFiles(declared: Command, format: Format | undefined): Command {
  return declared
    .argument('<files...>', 'the files to read, or folders that hold them')
    .requiredOption('--out <folder>', 'where to write the project')
    .option('--json', 'write the summary as JSON')
    .action(async (paths, flags) => (await import('./import.ts')).importFiles(format, paths, flags));
}
