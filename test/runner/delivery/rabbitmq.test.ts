import assert from 'node:assert/strict';
import { closeAll } from '../../support/http.ts';
import { deliveryContract } from '../../support/messaging/contract.ts';
import { connectorOn } from '../../support/messaging/project.ts';
import { queueCommandContract } from '../../support/messaging/queue-command.ts';
import { startRabbitMq } from '../../support/messaging/rabbitmq.ts';
import { accepting, logged, serveOn, serverContract } from '../../support/messaging/server-contract.ts';
import { collect, json, valueIn } from '../../support/messaging/transport.ts';

const consuming = (queue: string, steps: string, more = '') =>
  `  consume: { trigger: { queue: ${queue} }, steps: [${steps}], ${more} }\n`;

describe('delivery on RabbitMQ 3.10, with classic queues', () => {
  let broker;
  before(async () => (broker = await startRabbitMq(3)));
  after(() => broker?.stop());

  deliveryContract(() => broker, { messages: 500 });
  queueCommandContract(() => broker);

  it('gives back a message that is still running when those around it are acknowledged together', async () => {
    await broker.put('gaps', [1, 2, 3, 4, 5].map(json));
    const connector = await connectorOn(broker);
    const deliveries = [];
    const all = Promise.withResolvers<void>();
    const source = { queue: 'gaps', prefetch: 5, concurrency: 5 };
    const consumer = await connector.consume(source, (each) => deliveries.push(each) === 5 && all.resolve());
    await all.promise;
    await Promise.all([4, 1, 0, 3, 1].map((index) => deliveries[index].acknowledge()));
    await consumer.close();
    await connector.close();
    assert.deepEqual((await collect(broker, 'gaps', 1)).map(valueIn), [3]);
  });

  it('makes and uses a quorum queue', async () => {
    const flows = accepting('{ queue: q.in }') + consuming('{ name: q.in }', 'publish: { queue: q.out }');
    await (await serveOn({ ...broker.settings, queueType: 'quorum' }, flows)).send('/in', { json: 1 });
    assert.deepEqual((await collect(broker, 'q.out', 1)).map(valueIn), [1]);
    await broker.withChannel((channel) => channel.assertQueue('q.in', { arguments: { 'x-queue-type': 'quorum' } }));
    await closeAll();
  });
});

describe('delivery on RabbitMQ 4, with quorum queues', () => {
  let broker;
  before(async () => (broker = await startRabbitMq(4, 'quorum')));
  after(() => broker?.stop());

  deliveryContract(() => broker);
  queueCommandContract(() => broker);
  serverContract(() => broker, 'amqps');

  describe('among its other clients', () => {
    afterEach(closeAll);
    const classic = () => ({ ...broker.settings, queueType: 'classic' });

    it('routes through the exchange that appSettings.yml names, and warns of an unknown option', async () => {
      const holder = '{ holder: { name: orders, default: unused } }';
      const files = {
        'appSettings.yml':
          'queues:\n  orders: shop.new?exchange=shop&amp;exchangeType=direct&amp;routingKey=new&amp;colour=red',
      };
      const flows =
        accepting(holder) +
        consuming(holder, "publish: { queue: shop.out, body: ['${request.key}', '${n}'] }", 'params: { n: integer }');
      const { send, log } = await serveOn(classic(), flows, files);
      await send('/in', { json: { n: 1 } });
      await broker.withChannel(async (channel) => {
        await channel.assertExchange('shop', 'direct');
        channel.publish('shop', 'new', Buffer.from('{"n":2}'));
      });
      assert.deepEqual((await collect(broker, 'shop.out', 2)).map(valueIn), [
        ['new', 1],
        ['new', 2],
      ]);
      assert.deepEqual(log, ['Connector broker ignores the option "colour", which it does not know.']);
    });

    it('never answers 202 for a message that was unroutable, or that a full queue refused', async () => {
      const settings = { arguments: { 'x-max-length': 1, 'x-overflow': 'reject-publish' } };
      await broker.withChannel((channel) => channel.assertQueue('small', settings));
      const { send, log } = await serveOn(
        classic(),
        accepting("{ queue: small, exchange: keyed, key: '${request.body}' }"),
      );
      const statuses = [];
      for (const key of ['small', 'nowhere', 'small']) statuses.push((await send('/in', { json: key })).status);
      assert.deepEqual(statuses, [202, 502, 502]);
      assert.match(log.join('\n'), /the exchange keyed has no queue for the key nowhere\n.*small may be full/);
    });

    it('warns of a topic that no one subscribes to', async () => {
      const { send, log } = await serveOn(classic(), accepting('{ topic: gossip, exchange: village }'));
      assert.equal((await send('/in', { json: 1 })).status, 202);
      await logged(log, /^No one subscribes to the topic gossip on broker/);
    });

    it("keeps a dead letter's typed headers and properties, but not its expiry", async () => {
      await serveOn(classic(), `flows:\n${consuming('{ name: typed }', 'stop: { error: NO, redeliver: false }')}`);
      const headers = { count: 7, big: { '!': 'long', value: 9007199254740993n }, nested: { on: true } };
      await broker.put('typed', [{ ...json(1), headers, type: 'order', priority: 3, expiration: '60000' }]);
      const [dead] = await collect(broker, 'typed.dlq', 1);
      const { count, big, nested } = dead.headers;
      assert.deepEqual([count, big, nested], [7, '~9007199254740992', { on: true }]);
      assert.deepEqual([dead.type, dead.priority, dead.expiration, dead.messageId], ['order', 3, undefined, undefined]);
    });

    it('makes its queue again when that is deleted', async () => {
      const { log } = await serveOn(
        classic(),
        `flows:\n${consuming('{ name: brief }', 'publish: { queue: brief.out }')}`,
      );
      await broker.withChannel((channel) => channel.deleteQueue('brief'));
      await logged(log, /is connected to .* again/);
      await broker.put('brief', [json(1)]);
      assert.deepEqual((await collect(broker, 'brief.out', 1)).map(valueIn), [1]);
    });

    it('does not use up a message by browsing it more often than its queue allows', async () => {
      await broker.put('limited', [json(1)]);
      const connector = await connectorOn(broker);
      for (let look = 0; look < 25; look++)
        assert.equal((await connector.browse('limited', 1)).length, 1, `look ${look}`);
      await connector.close();
      assert.deepEqual((await broker.drain('limited')).map(valueIn), [1]);
    });

    it('names a virtual host that is missing', async () => {
      const { log } = await serveOn({ ...classic(), url: `${broker.settings.url}/nowhere` }, accepting('{ queue: a }'));
      await logged(log, /the virtual host "nowhere" is missing/);
    });
  });
});
