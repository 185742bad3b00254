import assert from 'node:assert/strict';
import { app, diagram, link, provider, queue, settings as estate } from '../../support/diagrams.ts';
import { backEnd, closeAll, serve } from '../../support/http.ts';
import { startKafka, startKafkaBehindGate, type Kafka } from '../../support/messaging/kafka.ts';
import { connectorOn, projectOn, runOn } from '../../support/messaging/project.ts';
import { accepting, serveOn } from '../../support/messaging/server-contract.ts';
import { collect, json, until, valueIn } from '../../support/messaging/transport.ts';

const numbers = (count: number) => Array.from({ length: count }, (_, n) => n);

const committedTo = (broker: Kafka, topic: string, offsets: number[], groupId?: string) =>
  until(
    async () => String(await broker.committed(topic, groupId)) === String(offsets),
    () => `${topic} to be committed to ${offsets}`,
  );

describe("groups and partitions, on librdkafka's mock Kafka cluster of three brokers", () => {
  let broker;
  before(async () => (broker = await startKafka(3)));
  after(() => broker?.stop());
  afterEach(closeAll);

  it("gives a key the partition that Java's client would, and spreads the rest only when asked", async () => {
    const keys = ['till-1', 'till-2', 'till-3', 'Zoë', '007', 'x'];
    const javaLike = ['-P', '-t', 'keyed.java', '-K:', '-X', 'partitioner=murmur2'];
    await broker.kcat(javaLike, keys.map((key) => `${key}:1\n`).join(''));
    const keyed = await serveOn(broker.settings, accepting("{ queue: keyed, key: '${request.body}' }"));
    const plain = await serveOn(broker.settings, accepting('{ queue: plain }'));
    const spread = await serveOn(
      { ...broker.settings, spread: true },
      `${accepting('{ queue: spread }')}    transaction: always-begin`,
    );
    for (const key of keys) for (const { send } of [keyed, plain, spread]) await send('/in', { json: key });

    const places = async (topic) => (await broker.drain(topic)).map(({ key, partition }) => [key, partition]).sort();
    const partitions = async (topic) => new Set((await broker.drain(topic)).map(({ partition }) => partition)).size;
    assert.deepEqual(await places('keyed'), await places('keyed.java'));
    assert.deepEqual([await partitions('plain'), await partitions('spread')], [1, 4]);
  });

  it('commits an offset only when all before it are settled, and keeps `millrace queue` off the topic', async () => {
    const held = Promise.withResolvers();
    const { url } = await backEnd(() => held.promise);
    await broker.put('slow', [...['a', 'held', 'c', 'd'].map(json), { ...json('e'), partition: 1 }]);
    const steps = `[{ when: request.body == 'held', http: { url: '${url}' } }, publish: { queue: slow.out }]`;
    await serveOn(
      broker.settings,
      `flows:\n  a: { trigger: { queue: { name: slow } }, concurrency: 5, steps: ${steps} }`,
    );
    assert.deepEqual((await collect(broker, 'slow.out', 4)).map(valueIn).sort(), ['a', 'c', 'd', 'e']);
    await committedTo(broker, 'slow', [1, 1, 0, 0]);

    const connector = await connectorOn(broker);
    const taking = connector.take('slow', undefined, async () => assert.fail('It was handed out.'));
    await assert.rejects(taking, /the group millrace.slow is reading slow: stop its runners first/);
    await connector.close();
    assert.deepEqual(await broker.committed('slow'), [1, 1, 0, 0]);
    held.resolve({});
    await committedTo(broker, 'slow', [4, 1, 0, 0]);
  });

  it('gives every group each message, and redelivers to one alone', async () => {
    const reading = (out: string, failures: number) => `
flows:
  read:
    trigger:
      queue: { name: news, redelivery: { count: 1, delay: 1ms } }
    steps:
      - when: request.attempt <= ${failures}
        stop: { error: NOT_YET }
      - publish: { queue: ${out}, body: '\${request.attempt}' }
`;
    await broker.put('news', [json(1)]);
    await serveOn({ ...broker.settings, group: 'audit', groupIds: { news: 'old-audit' } }, reading('audited', 0));
    await serveOn({ ...broker.settings, group: 'billing' }, reading('billed', 1));
    assert.deepEqual((await collect(broker, 'billed', 1)).map(valueIn), [2]);
    assert.deepEqual((await collect(broker, 'audited', 1)).map(valueIn), [1]);
    for (const groupId of ['old-audit', 'billing.news']) await committedTo(broker, 'news', [1, 0, 0, 0], groupId);
    assert.deepEqual(await broker.drain('news.audit.retry'), []);
  });

  it('reads every compression, and keeps a tombstone and its key in a dead letter', async () => {
    const texts = ['gzip', 'snappy', 'lz4', 'zstd'].map((codec) => codec.repeat(100));
    for (const codec of ['gzip', 'snappy', 'lz4', 'zstd'])
      await broker.kcat(['-P', '-t', 'packed', '-p', '0', '-z', codec], `${codec.repeat(100)}\n`);
    await broker.kcat(['-P', '-t', 'packed', '-p', '0', '-K:', '-Z'], Buffer.from('\xff\xfe:\n', 'latin1'));
    const flows =
      'flows:\n  a: { trigger: { queue: { name: packed } }, steps: [stop: { error: NO, redeliver: false }] }';
    const runner = await runOn(broker, projectOn(broker, flows));
    const dead = await collect(broker, 'packed.dlq', 5, () => runner.output).finally(() => runner.stop());
    assert.deepEqual(dead.map(({ body }) => body.toString()).sort(), ['', ...texts].sort());
    assert.match(await broker.kcat(['-C', '-e', '-t', 'packed.dlq', '-f', '%k %S\n']), /^\xff\xfe -1$/m);
  });

  it("carries the queue of an Enactor diagram's provider", async () => {
    const items = [
      app('Till', 'POS', { output: 'Sales' }),
      app('Ledger', 'EM', { input: 'Sales' }),
      queue('Central'),
      provider('Kafka'),
      link('Till.Sales', 'Central', 'Kafka'),
      link('Central', 'Ledger.Sales', 'Kafka'),
    ];
    const flows = `${accepting('{ output: Till.Sales }')}
  book:
    trigger:
      input: { application: Ledger, name: Sales }
    steps:
      - publish: { connector: stream, queue: booked }
`;
    const mapping = `  providers: { Kafka: stream }\nconnectors: ${JSON.stringify({ stream: broker.settings })}`;
    const { send } = await serve(flows, { 'millrace.yaml': estate + mapping, 'estate.xml': diagram(items) });
    assert.equal((await send('/in', { json: { receipt: '007' } })).status, 202);
    assert.deepEqual((await collect(broker, 'booked', 1)).map(valueIn), [{ receipt: '007' }]);
    await committedTo(broker, 'Central', [1, 0, 0, 0]);
  });
});

describe("rebalances, on librdkafka's mock Kafka cluster", () => {
  let broker;
  before(async () => (broker = await startKafkaBehindGate()));
  after(() => broker?.stop());

  it('reads the partitions that are added to a topic', async () => {
    broker.singlePartition.add('growing');
    await broker.put('growing', [json('old'), { ...json('new'), partition: 2 }]);
    await serveOn(
      broker.settings,
      'flows:\n  a: { trigger: { queue: { name: growing } }, steps: [publish: { queue: grown }] }',
    );
    assert.deepEqual((await collect(broker, 'grown', 1)).map(valueIn), ['old']);
    await committedTo(broker, 'growing', [1, 0, 0, 0]);
    broker.singlePartition.clear();
    assert.deepEqual((await collect(broker, 'grown', 1)).map(valueIn), ['new']);
    await closeAll();
  });

  it('shares a topic among three runners, and loses nothing as one is killed and another joins', async () => {
    const flows = `
flows:
  share:
    trigger:
      queue: { name: shared, prefetch: 20 }
    concurrency: 10
    steps:
      - log: Took one
      - wait: \${request.body % 7 * 5}
      - publish: { queue: shared.out }
`;
    const start = () => runOn(broker, projectOn(broker, flows));
    const runners = await Promise.all(numbers(3).map(start));
    let [sent, isFeeding] = [0, true];
    const feeding = (async () => {
      for (; isFeeding; sent += 40) {
        await broker.put(
          'shared',
          numbers(40).map((n) => ({ ...json(sent + n), partition: n % 4 })),
        );
        await new Promise((resolve) => setTimeout(resolve, 100));
      }
    })();
    try {
      await Promise.all(runners.map((runner) => runner.waitForLine('Took one', 25)));
      await runners[0].kill();
      await runners[runners.push(await start()) - 1].waitForLine('Took one', 25);
      isFeeding = false;
      await feeding;
      await committedTo(broker, 'shared', Array(4).fill(sent / 4));
      const arrived = new Set((await broker.drain('shared.out')).map(valueIn));
      assert.deepEqual(arrived, new Set(numbers(sent)));
      for (const runner of runners.slice(1)) assert.equal((await runner.stop()).code, 0, runner.output);
    } finally {
      isFeeding = false;
      await Promise.all([feeding, ...runners.map((runner) => runner.kill())]);
    }
  });
});
