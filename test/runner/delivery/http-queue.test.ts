import assert from 'node:assert/strict';
import { runCli } from '../../support/cli.ts';
import { closeAll } from '../../support/http.ts';
import { deliveryContract } from '../../support/messaging/contract.ts';
import { httpQueueTransport } from '../../support/messaging/http-queue.ts';
import { accepting, logged, serveOn } from '../../support/messaging/server-contract.ts';
import { json } from '../../support/messaging/transport.ts';
import { freePort } from '../../support/processes.ts';
import { writeFiles } from '../../support/temporary.ts';

describe('delivery on the queues of another runner', () => {
  let transport;
  before(async () => (transport = await httpQueueTransport()));
  after(() => transport?.stop());
  afterEach(closeAll);

  deliveryContract(() => transport, { lacks: ['take'], messages: 100 });

  it("reaches the server's own flows, with a reply, across a reload that changes the password", async () => {
    const url = `http://127.0.0.1:${await freePort()}`;
    const account = { type: 'http-queue', username: 'till', password: 'first' };
    const asking = `${accepting('{ queue: prices, reply: true }').replace('status: 202', "body: '${last.body}'")}`;
    const till = await serveOn({ ...account, url }, asking);
    assert.equal((await till.send('/in', { json: 1 })).status, 502);
    const answering =
      "flows:\n  a: { trigger: { queue: { name: prices } }, steps: [log: A], response: { body: ['${request.body}'] } }";
    const office = await serveOn({ ...account, listen: url }, answering);
    await logged(till.log, /is connected to Millrace at .* again/);
    assert.equal((await till.send('/in', { body: '10.50', type: 'application/json' })).text, '[10.50]');

    const changed = { ...account, password: 'second' };
    writeFiles(office.folder, {
      'millrace.yaml': JSON.stringify({ connectors: { broker: { ...changed, listen: url } } }),
    });
    await office.runner.reload();
    await logged(till.log, /is down.*refused the user name or password/);
    assert.equal((await (await serveOn({ ...changed, url }, asking)).send('/in', { json: 2 })).text, '[2]');
  });

  it('stops the start on a wrong or missing password, or a port that is in use', async () => {
    const startWith = (changes) => serveOn({ ...transport.settings, ...changes }, accepting('{ queue: a }'));
    await assert.rejects(
      startWith({ password: 'hunter2' }),
      /Connector broker cannot use Millrace at .*: it refused the user/,
    );
    const serving = { url: undefined, listen: transport.settings.url };
    await assert.rejects(startWith({ ...serving, password: '' }), /needs a `username` and a `password`/);
    await assert.rejects(startWith(serving), /Connector broker cannot listen on 127\.0\.0\.1:\d+: .*EADDRINUSE/);
    await assert.rejects(startWith({ url: undefined }), /needs a `url` to send to, or `listen`/);
  });

  it('uses TLS, and refuses a body that is too large without failing its neighbours', async () => {
    const { send, log } = await serveOn(transport.secure, accepting('{ queue: sized }'));
    const answers = await Promise.all([10, 2000, 10].map((size) => send('/in', { json: 'x'.repeat(size) })));
    assert.deepEqual(
      answers.map(({ status }) => status),
      [202, 502, 202],
    );
    await logged(log, /larger than the server's `maxBodySize`, 1024 bytes/);
    const wary = await serveOn({ ...transport.secure, tls: undefined }, accepting('{ queue: sized }'));
    await logged(wary.log, /is down, and keeps trying: .*self-signed certificate/);
  });

  it('stores nothing from a call that is not signed or not well formed', async () => {
    const sending = (message, to = { name: 'guarded' }) => ({ changes: [{ sends: [{ to, message }] }] });
    const good = sending({ body: 'MQ==' });
    const calls = [
      [401, 'commit', good, { authorization: '' }],
      [415, 'commit', good, { 'content-type': 'text/plain' }],
      [404, 'purge', good],
      ...[
        '{bad',
        'null',
        {},
        sending({ body: 'not base64!' }),
        sending({ body: '', headers: { a: 1 } }),
        sending({ body: '' }, { name: '' }),
      ].map((body) => [400, 'commit', body]),
      [400, 'consume', { queue: 'guarded' }],
    ];
    for (const [status, ...call] of calls)
      assert.equal((await transport.call(...call)).status, status, JSON.stringify(call));
    assert.deepEqual(await transport.drain('guarded'), []);
  });

  it('lets `millrace queue` work beside the server', async () => {
    await transport.put('beside', [json(1)]);
    const { project, data } = transport.server;
    const { stdout } = await runCli(['queue', 'list', '--json', '--project', project, '--data', data]);
    assert.equal(JSON.parse(stdout).find(({ name }) => name === 'beside').depth, 1);
  });
});
