import assert from 'node:assert/strict';
import path from 'node:path';
import { selfSigned } from '../../support/certificate.ts';
import { backEnd, closeAll } from '../../support/http.ts';
import { deliveryContract } from '../../support/messaging/contract.ts';
import { gateTo } from '../../support/messaging/kafka-gate.ts';
import { startKafkaBehindGate } from '../../support/messaging/kafka.ts';
import { queueCommandContract } from '../../support/messaging/queue-command.ts';
import { accepting, logged, refusesOversized, serveOn } from '../../support/messaging/server-contract.ts';
import { collect, json, until, valueIn } from '../../support/messaging/transport.ts';
import { freePort } from '../../support/processes.ts';
import { temporaryFolder } from '../../support/temporary.ts';

describe("delivery on librdkafka's mock Kafka cluster", () => {
  let broker;
  before(async () => (broker = await startKafkaBehindGate()));
  after(() => broker?.stop());

  deliveryContract(() => broker, { lacks: ['topics', 'replies'], messages: 300 });
  queueCommandContract(() => broker);

  describe('its connection', () => {
    afterEach(closeAll);
    refusesOversized(() => broker);

    it('stops the start on a wrong password, and does not show it', async () => {
      await assert.rejects(
        serveOn({ ...broker.settings, password: 'hunter2' }, accepting('{ queue: a }')),
        /Connector broker cannot use Kafka at 127\.0\.0\.1:\d+: it refused the user name, password or mechanism(?!.*hunter2)/,
      );
    });

    it('starts while the broker is down, and says why once', async () => {
      const { send, log } = await serveOn(
        { type: 'kafka', url: `kafka://127.0.0.1:${await freePort()}` },
        accepting('{ queue: a }'),
      );
      assert.equal((await send('/in', { json: 1 })).status, 502);
      const said = log.filter((line) => line.startsWith('Connector broker is down'));
      assert.equal(said.length, 1);
      assert.match(said[0], /Kafka at 127\.0\.0\.1:\d+ cannot be used .*ECONNREFUSED/);
    });

    it('starts on another of its `brokers`', async () => {
      const [url, brokers] = [`kafka://127.0.0.1:${await freePort()}`, [`127.0.0.1:${broker.port}`]];
      const { send } = await serveOn({ type: 'kafka', url, brokers }, accepting('{ queue: a }'));
      assert.equal((await send('/in', { json: 1 })).status, 202);
    });

    it('uses TLS, and sends nothing to a server that it cannot verify', async () => {
      const certificate = selfSigned('DNS:localhost');
      const ca = path.join(temporaryFolder({ 'ca.pem': certificate.cert }), 'ca.pem');
      const secure = await gateTo(broker.port, certificate);
      await secure.open();
      const trusting = await serveOn(
        { type: 'kafka', ...secure.settings, tls: { ca } },
        accepting('{ queue: secure }'),
      );
      assert.equal((await trusting.send('/in', { json: 1 })).status, 202);
      const wary = await serveOn({ type: 'kafka', ...secure.settings }, accepting('{ queue: secure }'));
      assert.equal((await wary.send('/in', { json: 2 })).status, 502);
      await logged(wary.log, /is down, and keeps trying: .*self-signed certificate/s);
      assert.deepEqual((await broker.drain('secure')).map(valueIn), [1]);
      secure.shut();
    });

    it('comes back by itself from an outage with a message in flight, and counts no attempt', async () => {
      const held = Promise.withResolvers();
      const { url, calls } = await backEnd(() => held.promise);
      const steps = `[http: { url: '${url}' }, publish: { queue: flight.out, body: '\${request.attempt}' }]`;
      await broker.put('flight', [json(1)]);
      const { log } = await serveOn(
        broker.settings,
        `flows:\n  a: { trigger: { queue: { name: flight } }, steps: ${steps} }`,
      );
      await until(
        () => calls.length === 1,
        () => 'the first run',
      );
      await broker.crash(() => logged(log, /is down, and keeps trying: the connection to Kafka at .* was lost/));
      await logged(log, /is connected to Kafka at .* again/);
      held.resolve({});
      const attempts = (await collect(broker, 'flight.out', 1, () => log.join('\n'))).map(valueIn);
      assert.deepEqual(new Set(attempts), new Set([1]));
    });

    it('refuses a name that no topic can have', async () => {
      const { send, log } = await serveOn(broker.settings, accepting("{ queue: 'Till(07)' }"));
      assert.equal((await send('/in', { json: 1 })).status, 502);
      await logged(log, /"Till\(07\)" cannot name a Kafka topic/);
    });
  });
});
