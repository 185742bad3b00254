import assert from 'node:assert/strict';
import { once } from 'node:events';
import { gzipSync } from 'node:zlib';
import { backEnd, begin, closeAll, errorOf, serve } from '../../support/http.ts';

const json = 'application/json';

const splitting = (split, { flow = '', step = '' } = {}) =>
  serve(`
connectors:
  api: { type: listener, maxBodySize: 1KB }
flows:
  load:
    trigger: { http: { path: / } }
    ${flow}
    steps:
      - { split: { streaming: true, ${split} }, ${step} }
    response: { body: "\${last.results}" }
`);
const collecting = 'over: "${request.body}", collect: "${item}"';
const posting = ({ url }) => `over: "\${request.body}", steps: [{ http: { url: "${url}", body: "\${item}" } }]`;

describe('a streaming split', () => {
  afterEach(closeAll);

  it('caps each item, not the body', async () => {
    const { send } = await splitting('over: "${request.body.a.b}", collect: "${item.n}", skipFirst: true');
    const b = Array.from({ length: 20_000 }, (_, n) => ({ n }));
    const body = gzipSync(JSON.stringify({ a: { b } }));
    const { text } = await send('/', { body, type: json, headers: { 'content-encoding': 'gzip' } });
    assert.deepEqual(JSON.parse(text), [...b.keys()].slice(1));
    assert.match(errorOf(await send('/', { json: { a: { b: [1, 'x'.repeat(1e6)] } } })), /^413 .*Item 2/);
  });

  it('reads rows, lines and delimited text', async () => {
    const { send } = await splitting(collecting);
    assert.equal(
      (await send('/', { body: 'a,b\r\n007,"x\ny"\r\n', type: 'text/csv' })).text,
      '[{"a":"007","b":"x\\ny"}]',
    );
    assert.equal((await send('/', { body: 'a\r\nb\n', type: 'text/plain' })).text, '["a","b"]');
    assert.equal((await send('/')).text, '[]');
    assert.match(errorOf(await send('/', { body: '[1,2', type: json })), /^400 .*ends too soon/);
    const delimited = await splitting(`${collecting}, delimiter: ";"`);
    assert.equal((await delimited.send('/', { body: 'a;b;' })).text, '["a","b"]');
  });

  it('sets aside a row with too few or too many fields, only if it tolerates failures', async () => {
    const csv = { body: 'a,b\n1,2\n3\n4,5,6\n7,8\n', type: 'text/csv' };
    const tolerant = await splitting(`${collecting}, maxFailures: 2`);
    assert.equal((await tolerant.send('/', csv)).text, '[{"a":"1","b":"2"},null,null,{"a":"7","b":"8"}]');
    assert.match(errorOf(await tolerant.send('/', { ...csv, body: `${csv.body}9` })), /^400 .*Row 3 of the CSV/);
    const bank = await backEnd(() => ({}));
    const strict = await splitting(posting(bank));
    assert.match(errorOf(await strict.send('/', csv)), /^400 .*Row 3 of the CSV has 1 field/);
    assert.equal(bank.calls.length, 1);
  });

  it('runs an item before the rest has come, and reads no further while it runs', async () => {
    const arrived = Promise.withResolvers();
    const bank = await backEnd((_, response) => arrived.resolve(response));
    const { url } = await splitting(`${posting(bank)}, stopOnError: true`);
    const { request, received } = begin(url, '/', { type: 'text/plain' });
    request.write('first\n');
    const held = await arrived.promise;
    let sent = 0;
    const drains = () => once(request, 'drain', { signal: AbortSignal.timeout(300) }).then(Boolean, () => false);
    while (sent < 100 && (request.write(Buffer.alloc(2 ** 20, 'x\n')) || (await drains()))) sent++;
    assert.ok(sent < 50, `It took ${sent} MB in.`);
    held.writeHead(500).end();
    assert.deepEqual([(await received).status, bank.calls.length], [502, 1]);
    request.destroy();
  });

  it('fails when the sender goes away, without running a part of an item', async () => {
    const ended = Promise.withResolvers();
    const bank = await backEnd(() => (request.destroy(), {}));
    const flows = `flows:\n  a:\n    trigger: { http: { path: / } }\n    steps: [{ split: { streaming: true, ${posting(bank)} } }]`;
    const { url } = await serve(flows, {}, { observers: [{ runEnded: ended.resolve }] });
    const { request, received } = begin(url, '/', { type: 'text/plain' });
    request.write('100\n20');
    await assert.rejects(received);
    assert.match((await ended.promise).failure.message, /connection closed before/);
    assert.deepEqual(
      bank.calls.map(({ text }) => text),
      ['100'],
    );
  });

  it('reads the body whole, and says why, when something else needs it', async () => {
    for (const [more, reason] of [
      [{ flow: 'set: { size: "${length(request.body)}" }' }, /length\(request\.body\)/],
      [{ flow: 'params: { id: { type: text, optional: true } }' }, /the param id/],
      [{ step: 'handlers: [{ steps: [{ when: "false", publish: { queue: a } }] }]' }, /`publish` with no `body`/],
    ]) {
      const { send, log } = await splitting(collecting, more);
      assert.match(log.join(), reason);
      assert.equal((await send('/', { body: 'a\nb', type: 'text/plain' })).text, '["a","b"]');
    }
    assert.match((await splitting(collecting, { step: 'async: true' })).log.join(), /an async step/);
  });

  it('cannot run twice, and keeps only so many failures', async () => {
    const failing = 'over: "${request.body}", steps: [{ stop: { error: BAD } }]';
    const retried = await splitting(failing, { step: 'handlers: [{ on: error, retry: { count: 1 } }]' });
    assert.equal((await retried.send('/', { json: [1] })).status, 500);
    assert.match(retried.log.join(), /read only once/);
    const { send } = await splitting(`${failing}, maxFailures: all`);
    assert.equal((await send('/', { json: [1, 2] })).status, 200);
    assert.match(errorOf(await send('/', { json: Array(10_001).fill(1) })), /^422 BAD/);
  });
});
