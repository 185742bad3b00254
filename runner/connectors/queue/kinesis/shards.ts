import { setTimeout as sleep } from 'node:timers/promises';
import type { Kinesis, Shard } from '@aws-sdk/client-kinesis';
import { ignoring, isNamed } from '../service/aws.ts';
import type { Checkpoints } from './checkpoints.ts';
import { fromRecord } from './records.ts';

export interface Stream {
  readonly client: Kinesis;
  readonly name: string;
  /** Names a shard's checkpoint. It tells the stream from an earlier one of the same name, and its group from others. */
  keyOf(this: void, shard: string): string;
  readonly checkpoints: Checkpoints;
  readonly pollInterval: number;
}

/** The checkpoint of a closed shard that has been read to its end. */
export const shardEnd = 'SHARD_END';
export const throttled = /^(?:ProvisionedThroughputExceeded|LimitExceeded|KMSThrottling)Exception$/;

/** A shard takes five reads a second. */
const leastPause = 200;
const pauseWhenThrottled = 1000;
const recordsInRead = 2000;

export async function shardsOf({ client, name }: Stream, abortSignal?: AbortSignal): Promise<Shard[]> {
  const shards: Shard[] = [];
  let NextToken: string | undefined;
  do {
    const page = await client.listShards(NextToken ? { NextToken } : { StreamName: name }, { abortSignal });
    shards.push(...(page.Shards ?? []));
    NextToken = page.NextToken;
  } while (NextToken);
  return shards;
}

/** Names the list of records beyond a shard's checkpoint that `millrace queue` has taken out of turn. */
export const takenKey = ({ keyOf }: Stream, shard: string) => `${keyOf(shard)} taken`;

export async function takenFrom(stream: Stream, shard: string): Promise<Set<string>> {
  return new Set((await stream.checkpoints.get(takenKey(stream, shard)))?.match(/\d+/g));
}

/** Reads a shard from its checkpoint, at the pace that Kinesis allows. It ends only if the shard has been closed. */
export async function* pagesOf(stream: Stream, shard: string, abortSignal?: AbortSignal) {
  const { client, name, checkpoints, keyOf, pollInterval } = stream;
  let after = await checkpoints.get(keyOf(shard));
  if (after === shardEnd) return;
  const taken = await takenFrom(stream, shard);
  let iterator: string | undefined;

  async function read() {
    const ShardIteratorType = after ? 'AFTER_SEQUENCE_NUMBER' : 'TRIM_HORIZON';
    const start = { StreamName: name, ShardId: shard, ShardIteratorType, StartingSequenceNumber: after } as const;
    try {
      iterator ??= (await client.getShardIterator(start, { abortSignal })).ShardIterator;
      return await client.getRecords({ ShardIterator: iterator, Limit: recordsInRead }, { abortSignal });
    } catch (error) {
      // An iterator lasts five minutes, which one slow run can outlast.
      if (!isNamed(error, /^ExpiredIteratorException$/)) return ignoring(throttled)(error);
      return (iterator = undefined);
    }
  }

  for (;;) {
    const startedAt = performance.now();
    const page = await read();
    let pause = pauseWhenThrottled;
    if (page) {
      const records = (page.Records ?? []).map((each) => ({
        message: fromRecord(each, shard),
        sequence: each.SequenceNumber!,
      }));
      // A page may be empty although there are records further on.
      const isAtTip = records.length === 0 && !page.MillisBehindLatest;
      yield { records: records.filter(({ sequence }) => !taken.has(sequence)), isAtTip };
      after = records.at(-1)?.sequence ?? after;
      iterator = page.NextShardIterator;
      if (!iterator) return;
      pause = isAtTip ? Math.max(pollInterval, leastPause) : leastPause;
    }
    await sleep(Math.max(0, startedAt + pause - performance.now()), undefined, { signal: abortSignal });
  }
}
