import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { backEnd, closeAll, serve } from '../http.ts';
import { freePort } from '../processes.ts';
import { collect, json, until, valueIn, type Transport } from './transport.ts';

interface Server extends Transport {
  readonly settings: { type: string; url: string; password: string };
  readonly tlsPort: number;
  readonly ca: string;
}

/** Runs flows in this process, with this `broker`. */
export function serveOn(settings: object, flows: string, files = {}) {
  return serve(flows, { 'millrace.yaml': JSON.stringify({ connectors: { broker: settings } }), ...files });
}

export const logged = (log: string[], wanted: RegExp) =>
  until(
    () => log.some((line) => wanted.test(line)),
    () => `${wanted} in:\n${log.join('\n')}`,
  );

export const accepting = (publish: string) => `
flows:
  accept:
    trigger:
      http: { method: POST, path: /in }
    steps:
      - publish: ${publish}
    response: { status: 202 }
`;

/** The network between the runner and a server. It starts out broken. */
export async function cable(settings: { url: string }) {
  const url = new URL(settings.url);
  const target = Number(url.port);
  url.port = String(await freePort());
  const sockets = new Set<Socket>();
  const proxy = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: target, host: '127.0.0.1', noDelay: true });
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  }).unref();
  return {
    settings: { ...settings, url: url.href },
    mend: () => once(proxy.listen(Number(url.port), '127.0.0.1'), 'listening'),
    cut() {
      proxy.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** What a connector to a broker on the network must pass as well: signing in, TLS and outages. */
export function serverContract(server: () => Server, secureScheme: string, { hasTopics = true } = {}) {
  describe('its connection', () => {
    afterEach(closeAll);

    it('stops the start on a wrong password, and does not show it', async () => {
      const refusal = await serveOn({ ...server().settings, password: 'hunter2' }, accepting('{ queue: a }')).catch(
        (error) => error,
      );
      assert.match(
        refusal.message,
        /^Connector broker cannot use \w+ at 127\.0\.0\.1:\d+: it refused the user name or password/,
      );
    });

    it('takes credentials from the URL', async () => {
      const { type, url, username, password } = server().settings as Record<string, string>;
      const { send } = await serveOn(
        { type, url: Object.assign(new URL(url), { username, password }).href },
        accepting('{ queue: a }'),
      );
      assert.equal((await send('/in', { json: 1 })).status, 202);
    });

    it('uses TLS, and sends nothing to a server that it cannot verify', async () => {
      const { settings, tlsPort, ca } = server();
      const url = `${secureScheme}://localhost:${tlsPort}`;
      const trusting = await serveOn({ ...settings, url, tls: { ca } }, accepting('{ queue: secure }'));
      assert.equal((await trusting.send('/in', { json: 1 })).status, 202);
      const wary = await serveOn({ ...settings, url }, accepting('{ queue: secure }'));
      assert.equal((await wary.send('/in', { json: 2 })).status, 502);
      await logged(wary.log, /is down, and keeps trying: .*self-signed certificate/s);
      assert.deepEqual((await collect(server(), 'secure', 1)).map(valueIn), [1]);
      await assert.rejects(serveOn({ ...settings, tls: { ca } }, accepting('{ queue: a }')), /would not use its `tls`/);
    });

    it('starts while the broker is down, says so once, and subscribes before it sends', async () => {
      const { settings, mend } = await cable(server().settings);
      const [kind, name] = hasTopics ? ['topic', 'late.*'] : ['queue', 'late.news'];
      const flows = `${accepting(`{ ${kind}: late.news }`)}  late: { trigger: { ${kind}: { name: ${name} } }, steps: [publish: { queue: late.out }] }`;
      const { send, log } = await serveOn(settings, flows);
      assert.equal((await send('/in', { json: 1 })).status, 502);
      assert.equal(
        log.filter((line) => /^Connector broker is down, and keeps trying: .*ECONNREFUSED/.test(line)).length,
        1,
      );
      await mend();
      await until(
        async () => (await send('/in', { json: 2 })).status === 202,
        () => log.join('\n'),
      );
      assert.deepEqual((await collect(server(), 'late.out', 1)).map(valueIn), [2]);
      await logged(log, /^Connector broker is connected to .* again/);
    });

    it('comes back by itself when the connection breaks with a message in flight', async () => {
      const { settings, mend, cut } = await cable(server().settings);
      await mend();
      const held = Promise.withResolvers();
      const { url, calls } = await backEnd(() => held.promise);
      const steps = `[http: { url: '${url}' }, publish: { queue: flight.out, body: '\${request.attempt}' }]`;
      const { log } = await serveOn(
        settings,
        `flows:\n  a: { trigger: { queue: { name: flight.in } }, steps: ${steps} }`,
      );
      await server().put('flight.in', [json(1)]);
      await until(
        () => calls.length === 1,
        () => 'the first run',
      );
      cut();
      await logged(log, /is down, and keeps trying: the connection to .* was lost/);
      held.resolve({});
      await mend();
      assert.deepEqual((await collect(server(), 'flight.out', 1)).map(valueIn), [1]);
      assert.equal(calls.length, 2);
    });

    it('takes neither twins nor a broken connection for a crash', async () => {
      const { settings, mend, cut } = await cable(server().settings);
      await mend();
      const held = Promise.withResolvers();
      const { url, calls } = await backEnd(() => held.promise);
      await server().put('twins.in', Array(10).fill(json('ping')));
      const steps = `[http: { url: '${url}' }, publish: { queue: twins.out }]`;
      const { log } = await serveOn(
        settings,
        `flows:\n  a: { trigger: { queue: { name: twins.in } }, steps: ${steps} }`,
      );
      await until(
        () => calls.length === 1,
        () => 'the first run',
      );
      cut();
      await logged(log, /is down/);
      held.resolve({});
      await mend();
      await collect(server(), 'twins.out', 10, () => log.join('\n'));
      assert.doesNotMatch(log.join('\n'), /runner died/);
    });

    it('runs a request once, although whoever asked has gone', async () => {
      const asking = await serveOn(
        server().settings,
        accepting('{ queue: gone.in, reply: true }\n        timeout: 2s'),
      );
      assert.equal((await asking.send('/in', { json: 1 })).status, 504);
      await asking.runner.stop(true);
      await serveOn(
        server().settings,
        "flows:\n  a: { trigger: { queue: { name: gone.in } }, steps: [publish: { queue: gone.out, body: '${request.attempt}' }] }",
      );
      assert.deepEqual((await collect(server(), 'gone.out', 1)).map(valueIn), [1]);
    });

    it('retries the sends, not the run, once a database has committed', async () => {
      const { settings, mend } = await cable(server().settings);
      const flows = `
connectors:
  db: { type: sqlite, init: create table paid (n integer) }
  local: { type: embedded }
${accepting('{ connector: local, queue: pay }')}
  pay:
    trigger: { queue: { connector: local, name: pay } }
    steps:
      - sql: insert into paid values (1)
      - sql: select count(*) as n from paid
      - publish: { queue: paid, body: '\${last.rows[0].n}' }
`;
      const { send, log } = await serveOn(settings, flows);
      await send('/in', { json: 1 });
      await logged(log, /could not store a message: .* \(trying again until it works\)/);
      await mend();
      assert.deepEqual((await collect(server(), 'paid', 1)).map(valueIn), [1]);
    });
  });
}

/** Adds a row and sends the body to the queue in the path, in one transaction. Answers with the number of rows. */
export const paying = `
connectors:
  db: { type: sqlite, init: create table paid (n integer) }
flows:
  pay:
    trigger:
      http: { method: POST, path: '/{queue}' }
    transaction: always-begin
    steps:
      - sql: insert into paid values (1)
      - publish: { queue: '\${queue}' }
      - sql: select count(*) as n from paid
    response: { body: '\${last.rows[0].n}' }
`;

/** For a connector with `maxMessageSize`. */
export function refusesOversized(server: () => Transport) {
  it('refuses a message that is too large before any database commits, and sends the next', async () => {
    const { send, log } = await serveOn({ ...server().settings, maxMessageSize: '2KB' }, paying);
    assert.equal((await send('/sized', { json: 'x'.repeat(3000) })).status, 502);
    await logged(log, /broker .* it has 3\d\d\d bytes with its headers, and `maxMessageSize` is 2048/);
    assert.equal((await send('/sized', { json: 'small' })).text, '1');
    assert.deepEqual((await collect(server(), 'sized', 1)).map(valueIn), ['small']);
  });
}
