import assert from 'node:assert/strict';
import { databaseServer } from '../../support/databases.ts';
import { closeAll, serve } from '../../support/http.ts';
import { meddling, signingContract, startKinesis } from '../../support/messaging/aws.ts';
import { deliveryContract } from '../../support/messaging/contract.ts';
import { queueCommandContract } from '../../support/messaging/queue-command.ts';
import { logged, serveOn } from '../../support/messaging/server-contract.ts';
import { receiveAll, relaying, sendAll, serviceContract } from '../../support/messaging/service-contract.ts';
import { collect, json, valueIn } from '../../support/messaging/transport.ts';

const numbers = (from: number, to: number) => Array.from({ length: to - from }, (_, n) => from + n);
const byNumber = (a: number, b: number) => a - b;

describe('delivery on Kinesis, as kinesalite emulates it', () => {
  let kinesis;
  before(async () => (kinesis = await startKinesis()));
  after(() => kinesis?.stop());
  afterEach(closeAll);

  deliveryContract(() => kinesis, { lacks: ['topics', 'replies', 'count'], messages: 100 });
  queueCommandContract(() => kinesis, { lacks: ['count'] });
  serviceContract(() => kinesis, { largest: 2 ** 20, hasLeases: false });
  signingContract(() => kinesis, 'DescribeStreamSummary');

  const values = async (queue: string, count: number) => (await collect(kinesis, queue, count)).map(valueIn);

  it('reads every shard, from every page of their list', async () => {
    const settings = await meddling(kinesis.settings, {
      async ListShards({ StreamName, NextToken }, forward) {
        if (StreamName && NextToken) return { __type: 'InvalidArgumentException' };
        const [name, from = 0] = NextToken ? JSON.parse(NextToken) : [StreamName];
        const [shard, next] = (await forward({ StreamName: name })).Shards.slice(from);
        return { Shards: [shard], NextToken: next && JSON.stringify([name, from + 1]) };
      },
    });
    await kinesis.make('wide.in', 4);
    await kinesis.put('wide.in', numbers(0, 40).map(json), String);
    await serveOn(settings, `flows:\n${relaying('wide.in', 'wide.out')}`);
    assert.deepEqual((await values('wide.out', 40)).sort(byNumber), numbers(0, 40));
  });

  it("follows a split and a merge, and keeps each key's order", async () => {
    const StreamName = 'moving.in';
    const put = (from: number) => kinesis.put(StreamName, numbers(from, from + 12).map(json), (n) => `key ${n % 4}`);
    const [first, second, third] = [0, 1, 2].map((n) => `shardId-00000000000${n}`);
    await put(0);
    await kinesis.client.splitShard({ StreamName, ShardToSplit: first, NewStartingHashKey: String(2n ** 127n) });
    await put(12);
    await serveOn(kinesis.settings, `flows:\n${relaying(StreamName, 'moving.out', 'prefetch: 2')}`);
    await kinesis.client.mergeShards({ StreamName, ShardToMerge: second, AdjacentShardToMerge: third });
    await put(24);
    const byKey = (list: number[]) => Object.groupBy(list, (n) => n % 4);
    assert.deepEqual(byKey(await values('moving.out', 36)), byKey(numbers(0, 36)));
  });

  it('goes on after throttling, an empty page and an expired iterator, with no record twice', async () => {
    const mishaps = [
      (input, forward) => forward({ ...input, Limit: 2 }),
      () => ({ __type: 'ExpiredIteratorException' }),
      ({ ShardIterator }) => ({ Records: [], NextShardIterator: ShardIterator, MillisBehindLatest: 1000 }),
      // The SDK itself tries three times.
      ...Array(3).fill(() => ({ __type: 'ProvisionedThroughputExceededException' })),
    ];
    const settings = await meddling(kinesis.settings, {
      ListShards: ({ StreamName }) => (StreamName === 'rough' ? null : { Shards: [] }),
      GetRecords: (input, forward) => mishaps.shift()?.(input, forward),
    });
    await kinesis.put('rough', numbers(0, 5).map(json));
    assert.deepEqual((await receiveAll(settings, 'rough', 5)).map(valueIn), numbers(0, 5));
  });

  it('puts again only the records that a request failed to store, before the next of their key', async () => {
    const sizes = [];
    const settings = await meddling(kinesis.settings, {
      async PutRecords({ StreamName, Records }, forward) {
        if (sizes.push(Records.length) > 1) return null;
        const stored = await forward({ StreamName, Records: Records.slice(1) });
        const failed = { ErrorCode: 'ProvisionedThroughputExceededException', ErrorMessage: 'Slow down.' };
        return { FailedRecordCount: 1, Records: [failed, ...stored.Records] };
      },
    });
    await sendAll(settings, 'partly', [{ key: 'a' }, { key: 'b' }, { key: 'a' }]);
    assert.deepEqual(await values('partly', 3), [1, 0, 2]);
    await sendAll(settings, 'partly', Array(501).fill({}));
    assert.deepEqual(sizes.sort(byNumber), [1, 1, 1, 2, 500]);
  });

  it('writes and reads bare records with `keepHeaders: false`, on a stream that it makes to last a week', async () => {
    await sendAll({ ...kinesis.settings, keepHeaders: false }, 'bare', [{ key: 'till 7', headers: { a: 'b' } }]);
    assert.deepEqual(await kinesis.drain('bare'), [{ body: Buffer.from('0'), contentType: undefined, headers: {} }]);
    const [{ id, key }] = await receiveAll(kinesis.settings, 'bare', 1);
    assert.match(`${id} ${key}`, /^shardId-0+:\d+ till 7$/);
    const { StreamDescription } = await kinesis.client.describeStream({ StreamName: 'bare' });
    assert.equal(StreamDescription.RetentionPeriodHours, 168);
  });

  it('shares checkpoints through `state`, so that another copy goes on where the first stopped', async () => {
    const connectors = { broker: kinesis.settings, db: (await databaseServer('postgres')).settings };
    const project = { 'millrace.yaml': JSON.stringify({ name: 'streams', state: 'db', connectors }) };
    const flows = "flows:\n  a: { trigger: { queue: { name: shared } }, steps: [log: 'Got ${request.body}'] }";
    const got = ({ log }) => log.filter((line) => line.startsWith('Got'));
    await kinesis.put('shared', [json(1)]);
    const first = await serve(flows, project);
    await logged(first.log, /Got 1/);
    const second = await serve(flows, project);
    await kinesis.put('shared', [json(2)]);
    await logged(first.log, /Got 2/);
    await first.runner.stop(true);
    await kinesis.put('shared', [json(3)]);
    await logged(second.log, /Got/);
    assert.deepEqual([got(first), got(second)], [['Got 1', 'Got 2'], ['Got 3']]);
  });
});
