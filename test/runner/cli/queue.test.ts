import assert from 'node:assert/strict';
import { existsSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { makeProject, runCli, startCli, startRunner, writeFiles } from '../../support/cli.ts';
import { embeddedTransport } from '../../support/messaging/embedded.ts';
import { queueCommandContract } from '../../support/messaging/queue-command.ts';
import { freePort } from '../../support/processes.ts';

const orders = `
flows:
  record:
    trigger:
      queue: { name: orders.new }
    params:
      id: text
    steps:
      - log: Recording \${id}
      - when: id == 'slow'
        wait: 1h
`;

function desk(files: Record<string, string | Buffer> = {}) {
  const cwd = makeProject({ 'millrace.yaml': 'name: shop', 'orders.flow.yaml': orders, ...files });
  const attempt = (args: string[], input?) => runCli(['queue', ...args], { cwd, input });
  async function queue(...args: string[]) {
    const { code, stdout, stderr } = await attempt(args);
    assert.equal(code, 0, stderr);
    return args.includes('--json') ? JSON.parse(stdout) : stdout;
  }
  return { cwd, attempt, queue };
}

describe('the queue command, on embedded queues', () => {
  let transport;
  before(async () => (transport = await embeddedTransport()));
  queueCommandContract(() => transport);

  it('lists the queues of a project that has never run, and writes nothing', async () => {
    const { cwd, queue } = desk();
    assert.match(await queue('list'), /^broker +orders\.new +0 +read by record\nbroker +orders\.new\.dlq +0 +dead/m);
    assert.equal(existsSync(path.join(cwd, '.millrace')), false);
  });

  it('works beside a runner, and leaves a message in flight alone', async () => {
    const { cwd, attempt, queue } = desk();
    const runner = await startRunner(cwd);
    assert.match((await attempt(['send', 'orders.new', '{"name":1}'])).stdout, /^Sent message/);
    await runner.waitForLine(/orders\.new\.dlq/);
    const [letter] = await queue('peek', 'orders.new.dlq', '--json');
    assert.match(letter.deadLetter.reason, /id/);
    const edited = await attempt(['replay', 'orders.new.dlq', '--id', letter.id, '--file', '-', '-y'], '{"id":"slow"}');
    assert.equal(edited.stdout, 'Replayed 1 message to orders.new.\n');
    await runner.waitForLine(/Recording slow/);
    assert.equal((await queue('purge', 'orders.new', '--yes', '--json')).count, 0);
    await runner.kill();
    assert.equal(await queue('peek', 'orders.new', '--raw'), '{"id":"slow"}');
  });

  it('sends files and standard input byte for byte, with a likely type', async () => {
    const saved = Buffer.from('\uFEFF{\r\n\t"id": "é"\r\n}\r\n');
    const latin = Buffer.from('caf\xE9;1', 'latin1');
    const { attempt, queue } = desk({ 'my order (é).JSON': saved, 'prices.csv': latin });
    await queue('send', 'orders.new', '--file', 'my order (é).JSON', '--header', 'till=a=b');
    assert.match((await attempt(['send', 'orders.new', '--file', 'prices.csv'])).stderr, /cannot read it as text\/csv/);
    await attempt(['send', 'orders.new'], '\uFEFF <order/>');
    const [json, csv, xml] = await queue('peek', 'orders.new', '--json');
    assert.deepEqual([json.body, json.contentType, json.headers], [`${saved}`, 'application/json', { till: 'a=b' }]);
    assert.deepEqual([csv.base64, csv.fileName], [latin.toString('base64'), 'prices.csv']);
    assert.equal(xml.contentType, 'application/xml');
  });

  it('shows a body with its digits, and with nothing that drives the terminal', async () => {
    const { queue } = desk();
    await queue('send', 'orders.new', '{"a":[10.50,{}],"b":"x,\\":{\u001B[2J"}');
    const body = ['{', '  "a": [', '    10.50,', '    {}', '  ],', '  "b": "x,\\":{\\u001b[2J"', '}'];
    assert.equal((await queue('peek', 'orders.new')).split('body: |\n')[1], body.map((line) => `  ${line}\n`).join(''));
  });

  it('destroys nothing without being told to, and explains mistakes', async () => {
    const { attempt, queue } = desk({ 'order.json': '{}' });
    const { id } = await queue('send', 'orders.new', '{}', '--json');
    const refusals: [string[], number, RegExp][] = [
      [['purge', 'orders.new'], 2, /Add --yes/],
      [['delete', 'orders.new', id], 2, /Add --yes/],
      [['delete', 'orders.new', 'other', '--yes'], 1, /No message other is waiting/],
      [['move', 'orders.new', 'orders.new'], 2, /the same/],
      [['peek', 'orders.nwe'], 1, /Did you mean `orders.new`/],
      [['send', 'orders.new', 'order.json'], 2, /--file/],
      [['replay', 'orders.new', '--body', '{}'], 2, /--id/],
    ];
    for (const [args, code, complaint] of refusals) {
      const ended = await attempt(args);
      assert.equal(ended.code, code, args.join(' '));
      assert.match(ended.stderr, complaint);
    }
    const replayed = await attempt(['replay', 'orders.new']);
    assert.deepEqual([replayed.code, /Left 1 on orders.new/.test(replayed.stdout)], [1, true]);
  });

  it('keeps messages where they are when the other broker is down, and says that it is', async () => {
    const url = `amqp://till:hunter2@127.0.0.1:${await freePort()}`;
    const { attempt, queue } = desk({ 'millrace.yaml': `connectors: { far: { type: rabbitmq, url: "${url}" } }` });
    await queue('send', 'orders.new', '{}');
    const moved = await attempt(['move', 'orders.new', 'orders.new', '--to-connector', 'far']);
    assert.equal(moved.code, 1);
    assert.match(moved.stderr, /RabbitMQ at 127\.0\.0\.1/);
    const { code, stdout, stderr } = await attempt(['list', '--json']);
    assert.deepEqual([code, JSON.parse(stdout)[0]], [1, { connector: 'broker', name: 'orders.new', depth: 1 }]);
    assert.match(stderr, /^Connector far is down/);
    assert.doesNotMatch(stderr + moved.stderr, /hunter2/);
  });

  it('tells apart the copies of a topic message, and drops only a subscription that no flow reads', async () => {
    const reader = (name) =>
      `  ${name}: { trigger: { topic: { name: sales.*, deadLetter: lost } }, params: { id: text } }`;
    const { cwd, attempt, queue } = desk({ 'sales.flow.yaml': `flows:\n${reader('audit')}\n${reader('bill')}` });
    const { id } = await queue('send', 'sales.uk', '{}', '--topic', '--json');
    const runner = await startRunner(cwd);
    await Promise.all(['audit', 'bill'].map((flow) => runner.waitForLine(new RegExp(`${flow}.*lost`))));
    await runner.stop();
    const sources = async () => (await queue('peek', 'lost', '--json')).map(({ deadLetter }) => deadLetter.source);
    const [first, second] = await sources();
    await queue('delete', 'lost', id, '--source', second, '--yes');
    assert.deepEqual(await sources(), [first]);

    assert.match((await attempt(['unsubscribe', 'audit', '--yes'])).stderr, /The flow audit reads/);
    writeFiles(cwd, { 'sales.flow.yaml': `flows:\n${reader('bill')}` });
    assert.match(await queue('list'), /audit +0 +a subscription that no flow reads/);
    await queue('unsubscribe', 'audit', '--yes');
    await queue('send', 'sales.uk', '{}', '--topic');
    assert.match(await queue('list'), /audit +0\nbroker +bill +1/);
  });

  it('shows and moves the whole of a file that is too large for flows', async () => {
    const large = 'x'.repeat(5000);
    const { cwd, queue } = desk({
      'millrace.yaml': 'connectors: { share: { type: file, url: share, maxBodySize: 1KB } }',
      'share/in/large.txt': large,
    });
    utimesSync(path.join(cwd, 'share/in/large.txt'), 0, 0);
    assert.match(await queue('peek', 'in'), /size: 5000\n[^]*too large to show/);
    assert.equal(await queue('peek', 'in', '--raw'), large);
    await queue('move', 'in', 'orders.new');
    assert.equal(await queue('peek', 'orders.new', '--raw'), large);
  });

  it('watches depths from before the first message, and follows the files', async () => {
    const { cwd, queue } = desk();
    const watcher = startCli(['queue', 'watch', '--json'], { cwd });
    await watcher.waitForLine(/"orders.new","depth":0/);
    await queue('send', 'orders.new', '{}');
    await watcher.waitForLine(/"orders.new","depth":1/);
    writeFiles(cwd, { 'orders.flow.yaml': orders.replace('orders.new', 'orders.next') });
    await watcher.waitForLine(/"orders.next","depth":0/);
    await watcher.kill();
  });
});
