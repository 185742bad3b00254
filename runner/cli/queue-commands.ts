import { InvalidArgumentError, Option, type Command } from 'commander';
import { command, exitWith } from './command.ts';

const load = () => import('./queue.ts');

export function declareQueueCommands(millrace: Command): void {
  const queue = command(
    millrace,
    'queue',
    'Look after queues and dead letters, with the runner up or down.',
    'millrace queue peek orders.new.dlq --env production',
  )
    .option('--project <path>', "a project's folder, or a file", '.')
    .option('--env <name>', 'the environment to use')
    .option('--data <folder>', "the runner's data folder (default: .millrace in the project)")
    .option('--connector <name>', 'the queue connector (default: the one that has the queue)')
    .option('--json', 'write the result as JSON')
    .configureHelp({ showGlobalOptions: true });

  const verb = (name: string, description: string, usage: string) =>
    command(queue, name, description, `millrace queue ${name} ${usage}`);
  const changing = (...args: Parameters<typeof verb>) =>
    verb(...args)
      .argument('<queue>')
      .option('-y, --yes', 'do not ask first');

  verb('list', 'List the queues and their depths.', '--json').action(async (_, self) =>
    exitWith((await load()).list(self.optsWithGlobals())),
  );

  verb('watch', 'List the queues again whenever a depth changes.', '--env staging').action(async (_, self) =>
    (await load()).watch(self.optsWithGlobals()),
  );

  verb('peek', 'Show the first messages of a queue, and leave them there.', 'orders.new.dlq --limit 3')
    .argument('<queue>')
    .option('--limit <count>', 'how many to look at (default: 10, or 1000 with --id or --source)', parseCount)
    .addOption(idOption())
    .addOption(sourceOption())
    .addOption(new Option('--raw', 'write just the body of the first, byte for byte').conflicts('json'))
    .action(async (name, _, self) => (await load()).peek(name, self.optsWithGlobals()));

  verb('send', 'Put a message on a queue.', `orders.new '{"id":"A-1"}'`)
    .argument('<queue>')
    .argument('[body]', 'the body (default: --file, else standard input)')
    .option('--file <path>', 'read the body from a file')
    .option('--content-type <type>', "the body's type (default: by the file's ending, else by the first character)")
    .option('--header <name=value>', 'a header; may be repeated', addHeader)
    .option('--key <key>', 'the routing or partition key')
    .option('--correlation-id <id>', 'links the message to a request')
    .option('--topic', 'publish to the topic of this name instead')
    .action(async (name, body, _, self) => (await load()).send(name, body, self.optsWithGlobals()));

  changing('replay', 'Send dead letters back to the queues that they came from.', 'orders.new.dlq')
    .addOption(idOption())
    .addOption(sourceOption())
    .option('--body <text>', 'with --id: a corrected body')
    .option('--file <path>', 'with --id: read a corrected body from a file; - is standard input')
    .action(async (name, _, self) => exitWith((await load()).replay(name, self.optsWithGlobals())));

  changing('move', 'Move waiting messages to another queue.', 'orders.new.dlq orders.manual')
    .argument('<to>')
    .addOption(idOption())
    .addOption(sourceOption())
    .option('--to-connector <name>', 'the connector of the other queue')
    .action(async (name, to, _, self) => (await load()).move(name, to, self.optsWithGlobals()));

  changing('delete', 'Delete one waiting message.', 'orders.new.dlq 6f1c2a')
    .argument('<id>')
    .addOption(sourceOption())
    .action(async (name, id, _, self) => (await load()).discard(name, { ...self.optsWithGlobals(), id }));

  changing('purge', 'Delete all the waiting messages of a queue.', 'orders.new.dlq --yes')
    .addOption(sourceOption())
    .action(async (name, _, self) => (await load()).discard(name, self.optsWithGlobals()));

  changing('unsubscribe', 'Drop a subscription that no flow reads. Its messages stay.', 'oldAudit').action(
    async (name, _, self) => (await load()).unsubscribe(name, self.optsWithGlobals()),
  );
}

const idOption = () => new Option('--id <id>', 'only the message with this id');
const sourceOption = () => new Option('--source <queue>', 'only dead letters that came from this queue');

function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('A count is a whole number, 1 or more.');
  return Number(text);
}

function addHeader(text: string, headers: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^([^\s=:]+)[=:] ?(.*)$/.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('A header is one line, such as region=north.');
  return { ...headers, [name]: value };
}
