import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { limits } from '../../../language/limits.ts';
import { Lines } from '../../../language/source/lines.ts';
import { applyEdits } from '../../../language/source/span.ts';
import { runCli } from '../../support/cli.ts';
import { debugSessions } from '../../support/debug.ts';
import { copyOfExample } from '../../support/examples.ts';

const flows = (bank) => `
connectors:
  bank: { type: http, url: "${bank}" }
  db: { type: sqlite, init: "create table if not exists paid (id text)" }
flows:
  pay:
    trigger: { http: { method: POST, path: "/pay/{shop}" } }
    params:
      amount: number
      card: { type: text, secret: true, pattern: '^\\d{16}$' }
    steps:
      - when: amount > 100
        stop: { error: TOO_LARGE }
      - http: { connector: bank, path: /charges, body: { amount: "\${amount}", key: "\${uuid()}" } } # charge
        set: { reference: "\${last.body.reference}" }
        handlers:
          - status: 503
            retry: { count: 2 }
      - publish: { queue: paid }
    response:
      body: { reference: "\${reference}", shop: "\${shop}", token: "\${uuid()}" }
  record:
    trigger: { queue: { name: paid } }
    steps:
      - sql: insert into paid values (\${request.body.amount})
      - { http: { connector: bank, path: /receipts } }
      - publish: { queue: unread }
      - log: Recorded
  hear:
    trigger: { topic: { name: news.* } }
    params: { text: text }
    response: { body: "heard \${text}" }
  tick:
    trigger: { schedule: { cron: 0 0 1 1 * } }
    params: { size: { type: integer, default: 7 } }
    response: { body: "\${size}" }
  boot:
    trigger: { startup: true }
    steps:
      - http: { connector: bank, path: /hello }
  double:
    params: { n: number }
    response: { body: "\${n * 2}" }
`;

const card = '4556737586899855';
const payment = `{"amount":10.50,"card":"${card}","password":"open-sesame"}`;

describe('the history of runs', () => {
  const start = debugSessions();
  let bank, session;

  before(async () => {
    let charges = 0;
    bank = createServer(({ url }, response) => {
      response.writeHead(url === '/charges' && ++charges % 2 ? 503 : 200, { 'content-type': 'application/json' });
      response.end('{"reference":9007199254740993}');
    }).listen(0, '127.0.0.1');
    await once(bank, 'listening');
  });
  after(() => bank.close());

  async function begin(change = (text) => text) {
    session = start(change(flows(`http://127.0.0.1:${bank.address().port}`)));
    await (await session.begin({ noDebug: true })).ready();
  }
  const under = async (entry) => (await session.ask('millrace/runs', { key: entry?.key })).entries;
  const labels = (entries) => entries.map(({ label }) => label);
  const text = async ({ key }) => (await session.ask('millrace/runValue', key)).text;
  const send = (flow, request) => session.ask('millrace/send', { flow, request });

  async function pay() {
    await session.post('/pay/north', payment);
    await session.event('millrace/activity', ({ queues }) =>
      queues.some(({ name, depth }) => name === 'unread' && depth),
    );
    return (await under()).find(({ label }) => label.startsWith('pay'));
  }

  it("shows each step's input, output and retries, linked across queues, with secrets masked", async () => {
    await begin();
    const run = await pay();
    assert.match(run.description, /^200 · \d/);
    const [request, skipped, charge, publish, response] = await under(run);
    assert.match(await text(request), /amount: 10\.50\n {2}card: ["']\*\*\*/);
    assert.equal(skipped.state, 'skipped');
    assert.match(charge.description, /^200 · .* · 1 retry$/);
    assert.equal(charge.place.line, session.lineOf('# charge') - 1);
    const values = await under(charge);
    assert.deepEqual(labels(values), ['Input', 'Try 1', 'Try 2', 'Output', 'Set']);
    assert.match(await text(values[1]), /status: 503/);
    assert.equal(await text(values[4]), 'reference: 9007199254740993\n');
    assert.match(await text(response), /shop: north/);

    const consumer = (await under(publish)).at(-1);
    const [cause, message, sql] = await under(consumer);
    assert.equal(cause.label, `From ${run.label}`);
    assert.ok(!`${message.description}${await text(message)}`.includes(card));
    assert.match(await text((await under(sql))[0]), /sql: insert into paid values \(\?\)\nvalues: \[10\.50\]/);

    const { steps } = await session.ask('millrace/runPath', run.key);
    const isOnPath = (line) => steps.some((step) => step.line === session.lineOf(line) - 1);
    assert.deepEqual(['amount > 100', '# charge', 'queue: paid }'].map(isOnPath), [false, true, true]);
  });

  it('counts what each step has done, through a reload, and runs a run again', async () => {
    await begin();
    await session.post('/pay/north', payment.replace('10.50', '101'));
    writeFileSync(session.file, `# moved down\n${readFileSync(session.file)}`);
    await session.ready();
    const [run] = await under();
    assert.equal(run.state, 'failed');
    assert.match((await session.ask('millrace/runAgain', run.key)).summary, /^pay #\d+: 422 TOO_LARGE/);
    await session.post('/pay/north', '{}');
    const { steps } = await session.event('millrace/activity', (all) => all.steps[0]?.failures === 3);
    assert.deepEqual(steps.slice(0, 2), [
      { file: session.file, line: session.lineOf('  pay:') - 1, count: 3, failures: 3 },
      { file: session.file, line: session.lineOf('amount > 100') - 1, count: 2, failures: 2 },
    ]);
  });

  for (const [kind, change] of [
    ['a clean file', (text) => text],
    ['a file with a BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ]) {
    it(`saves a run of ${kind} as a test that passes, and holds no secret`, async () => {
      await begin(change);
      const { edits } = await session.ask('millrace/runAsTest', (await pay()).key);
      for (const [file, own] of Map.groupBy(edits, (edit) => edit.file)) {
        const before = existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : '';
        const offsetAt = ({ line, column }) => new Lines(before).offsetAt({ line: line - 1, column: column - 1 });
        const spans = own.map((edit) => ({ start: offsetAt(edit.start), end: offsetAt(edit.end), text: edit.text }));
        writeFileSync(file, applyEdits(before, spans));
      }
      const saved = readFileSync(edits.at(-1).file, 'utf8');
      assert.ok(!saved.includes(card) && !saved.includes('sesame'));
      assert.match(saved, /bodyIncludes:\n +reference: 9007199254740993\n +shop: north\n/);
      assert.match(saved, /- status: 503/);
      assert.match(readFileSync(session.file, 'utf8'), /- id: callCharges\r?\n {8}http: .* # charge/);
      const { code, stdout } = await runCli(['test', session.file]);
      assert.equal(code, 0, stdout);
      assert.match(stdout, /pay answers 200/);
    });
  }

  it('saves a run of a flow that an Enactor diagram feeds', async () => {
    session = start({ 'unused.txt': '' });
    await (await session.begin({ program: copyOfExample('estate'), noDebug: true })).ready();
    await send('bookSale', 'body: { receipt: R1, total: 1.50 }');
    const { edits } = await session.ask('millrace/runAsTest', (await under())[0].key);
    assert.match(edits.at(-1).text, /bookSale succeeds:[^]*booked:\n +- rows: \[\]\n +count: 1/);
  });

  it('saves no test that would fail, and says why', async () => {
    const counting =
      '  count:\n    steps:\n      - { when: cache.seen, stop: { error: SEEN } }\n      - cache: { seen: true }\n';
    await begin((text) => text + counting);
    await send('count', '');
    await send('count', '');
    await assert.rejects(
      session.ask('millrace/runAsTest', (await under())[0].key),
      /The run gave 422, and the test 204/,
    );
  });

  it('sends a request to every kind of trigger, and to a flow with none', async () => {
    await begin();
    const answers = [
      await send('pay', `path: { shop: east }\r\nbody: ${payment}`),
      await send('record', 'body: { amount: 1 }'),
      await send('hear', 'body:\n  text: hello'),
      await send('tick', '# nothing'),
      await send('boot', ''),
      await send('double', 'body: { n: 0.10 }'),
    ];
    const expected = [/shop: east/, /status: 204/, /body: heard hello/, /body: 7/, /status: 204/, /body: 0\.2\n/];
    answers.forEach((answer, index) => assert.match(answer.text, expected[index]));
    assert.match((await send('double', 'body: {}')).text, /code: INVALID_REQUEST/);
    await assert.rejects(send('double', '# note\nbdy: 1'), /Line 2 of the request: .*body/);
    await assert.rejects(send('double', 'body: ['), /Line 1 of the request/);
    await assert.rejects(send('gone', ''), /no flow named gone/);
  });

  it('is bounded in count and bytes, and a busy flow pushes out only its own runs', async () => {
    await begin();
    await Promise.all(Array.from({ length: limits.historyRuns.value + 20 }, () => send('double', 'body: { n: 1 }')));
    const runs = await under();
    assert.deepEqual([runs.length, runs.at(-1).label], [limits.historyRuns.value, 'boot #1']);
    await assert.rejects(session.ask('millrace/runPath', { run: 2 }), /no longer in the history/);

    const large = Buffer.alloc(limits.historyBytes.value * 0.4);
    for (let count = 0; count < 3; count++) await session.post('/pay/x', large, { 'content-type': 'application/pdf' });
    assert.equal(labels(await under()).filter((label) => label.startsWith('pay')).length, 2);
  });
});
