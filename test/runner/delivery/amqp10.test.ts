import assert from 'node:assert/strict';
import { once } from 'node:events';
import rhea from 'rhea';
import { closeAll } from '../../support/http.ts';
import { deliveryContract } from '../../support/messaging/contract.ts';
import { connectorOn } from '../../support/messaging/project.ts';
import { queueCommandContract } from '../../support/messaging/queue-command.ts';
import { overAmqp10, startRabbitMq } from '../../support/messaging/rabbitmq.ts';
import {
  accepting,
  logged,
  refusesOversized,
  serveOn,
  serverContract,
} from '../../support/messaging/server-contract.ts';
import { collect, json, until, valueIn } from '../../support/messaging/transport.ts';

describe('delivery over AMQP 1.0, on RabbitMQ 4', () => {
  let broker;
  before(async () => (broker = overAmqp10(await startRabbitMq(4))));
  after(() => broker?.stop());

  deliveryContract(() => broker, { lacks: ['topics'], messages: 500 });
  queueCommandContract(() => broker);
  serverContract(() => broker, 'amqps', { hasTopics: false });

  describe('among its other clients', () => {
    afterEach(closeAll);
    refusesOversized(() => broker);

    const reading = (queue: string, step: string) =>
      `flows:\n  a: { trigger: { queue: { name: ${queue} } }, steps: [${step}] }`;

    async function sendNatively(queue: string, messages: object[]) {
      const { username, password } = broker.settings;
      const connection = rhea.create_container().connect({ host: '127.0.0.1', port: broker.port, username, password });
      const sender = connection.open_sender(`/queues/${queue}`);
      await once(sender, 'sendable');
      for (const message of messages) await once(sender, 'accepted', void sender.send(message as never));
      await once(connection, 'connection_close', void connection.close());
    }

    it('reads a text, a map and typed properties, and changes no digit', async () => {
      const body = "['${request.body}', '${request.headers.till}']";
      await serveOn(broker.settings, reading('kinds', `publish: { queue: kinds.out, body: ${body} }`));
      const long = rhea.types.wrap_long(Buffer.from('0020000000000001', 'hex'));
      await sendNatively('kinds', [
        { body: 'Grüße', content_type: 'text/plain', application_properties: { till: 7 } },
        { body: { name: 'Zoë', id: long }, application_properties: { till: long } },
      ]);
      assert.deepEqual(
        (await collect(broker, 'kinds.out', 2)).map(({ body: found }) => found.toString()),
        ['["Grüße","7"]', '[{"name":"Zoë","id":9007199254740993},"9007199254740993"]'],
      );
    });

    it('keeps the digits of a map and of a property in a dead letter', async () => {
      await serveOn(broker.settings, reading('doomed', 'stop: { error: NO, redeliver: false }'));
      const long = rhea.types.wrap_long(Buffer.from('8000000000000001', 'hex'));
      await sendNatively('doomed', [{ body: { id: long }, application_properties: { id: long } }]);
      const connector = await connectorOn(broker);
      const { body, headers } = await until(
        async () => (await connector.browse('doomed.dlq', 1))[0],
        () => 'the dead letter',
      );
      await connector.close();
      assert.deepEqual([body.toString(), headers.id], ['{"id":-9223372036854775807}', '-9223372036854775807']);
    });

    it('never answers 202 for a message that a full queue refused, or that the broker finds too large', async () => {
      const limits = { arguments: { 'x-max-length': 1, 'x-overflow': 'reject-publish' } };
      await broker.withChannel((channel) => channel.assertQueue('small', limits));
      const { send } = await serveOn(broker.settings, accepting('{ queue: small }'));
      assert.deepEqual([(await send('/in', { json: 1 })).status, (await send('/in', { json: 2 })).status], [202, 502]);

      const connector = await connectorOn({ settings: { ...broker.settings, maxMessageSize: '20MB' } });
      const sendBytes = (size: number) =>
        connector.send([
          {
            connector,
            to: { kind: 'queue', name: 'large' },
            message: { id: `${size}`, headers: {}, body: Buffer.alloc(size) },
          },
        ]);
      await Promise.all([
        assert.rejects(sendBytes(17 * 2 ** 20), /bytes, and the broker takes 16777216/),
        sendBytes(1),
      ]);
      await connector.close();
      assert.equal((await broker.drain('large')).length, 1);
    });

    it('makes its queue again when that is deleted', async () => {
      const { log } = await serveOn(broker.settings, reading('brief', 'publish: { queue: brief.out }'));
      await broker.withChannel((channel) => channel.deleteQueue('brief'));
      await logged(log, /is connected to .* again/);
      await broker.put('brief', [json(1)]);
      assert.deepEqual((await collect(broker, 'brief.out', 1)).map(valueIn), [1]);
    });

    it('does not use up a message by browsing it more often than a quorum queue allows', async () => {
      await broker.withChannel((channel) =>
        channel.assertQueue('limited', { arguments: { 'x-queue-type': 'quorum' } }),
      );
      await broker.put('limited', [json(1)]);
      const connector = await connectorOn(broker);
      for (let look = 0; look < 25; look++)
        await until(
          async () => (await connector.browse('limited', 1)).length === 1,
          () => `look ${look}`,
        );
      await connector.close();
      assert.deepEqual((await collect(broker, 'limited', 1)).map(valueIn), [1]);
    });
  });
});
