import { setTimeout as sleep } from 'node:timers/promises';
import type { Kinesis, Shard } from '@aws-sdk/client-kinesis';
import type { Consumer } from '../contract.ts';
import { Poller } from '../poller.ts';
import { ignoring, isNamed } from '../service/aws.ts';
import { Progress, type Window } from '../service/progress.ts';
import type { Lost } from '../service/service.ts';
import type { Checkpoints } from './checkpoints.ts';
import { fromRecord } from './records.ts';

export interface Stream {
  readonly client: Kinesis;
  readonly name: string;
  /** Tells it from an earlier stream of the same name, and its group from others. */
  readonly identity: string;
  readonly checkpoints: Checkpoints;
  readonly pollInterval: number;
}

/** The checkpoint of a closed shard that has been read to its end. */
const shardEnd = 'SHARD_END';
/** A shard takes five reads a second. */
const leastPause = 200;
const pauseWhenThrottled = 1000;
/** How often to look for shards that another copy has let go. */
const surveyInterval = 5000;
const recordsInRead = 2000;
const throttled = /^(?:ProvisionedThroughputExceeded|LimitExceeded|KMSThrottling)Exception$/;

/** Reads every shard that no other copy holds. After resharding, a shard starts only when its parents are done. */
export class StreamReader implements Consumer {
  readonly #stream: Stream;
  readonly #window: Window;
  readonly #lost: Lost;
  readonly #closing = new AbortController();
  readonly #reading = new Map<string, { readonly progress: Progress<string>; readonly done: Promise<void> }>();
  readonly #ended = new Set<string>();
  readonly #surveys = new Poller(async () => {
    await this.#survey().catch(ignoring(throttled)).catch(this.#lost);
    return surveyInterval;
  });

  constructor(stream: Stream, window: Window, lost: Lost) {
    this.#stream = stream;
    this.#window = window;
    this.#lost = lost;
    this.#surveys.wake();
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#surveys.close();
    await Promise.all([...this.#reading.values()].flatMap(({ progress, done }) => [progress.drop(), done]));
  }

  #keyOf(shard: string): string {
    return `kinesis ${this.#stream.identity} ${shard}`;
  }

  async #shards(): Promise<Shard[]> {
    const shards: Shard[] = [];
    let NextToken: string | undefined;
    do {
      const request = NextToken ? { NextToken } : { StreamName: this.#stream.name };
      const page = await this.#stream.client.listShards(request, { abortSignal: this.#closing.signal });
      shards.push(...(page.Shards ?? []));
      NextToken = page.NextToken;
    } while (NextToken);
    return shards;
  }

  async #survey(): Promise<void> {
    const { checkpoints } = this.#stream;
    const shards = new Map((await this.#shards()).map((shard) => [shard.ShardId!, shard]));
    const others = [...shards.keys()].filter((id) => !this.#reading.has(id) && !this.#ended.has(id));
    for (const id of others) if ((await checkpoints.get(this.#keyOf(id))) === shardEnd) this.#ended.add(id);
    // A parent that is no longer listed has passed the stream's retention.
    const isDone = (id: string | undefined) => !id || !shards.has(id) || this.#ended.has(id);
    for (const id of others) {
      const { ParentShardId, AdjacentParentShardId } = shards.get(id)!;
      if (isDone(id) || !isDone(ParentShardId) || !isDone(AdjacentParentShardId)) continue;
      const unlock = await checkpoints.tryLock(this.#keyOf(id));
      if (!unlock) continue;
      const progress = new Progress<string>(this.#window, (sequence) => checkpoints.put(this.#keyOf(id), sequence));
      const done = this.#read(id, progress)
        .catch(this.#lost)
        .then(() => progress.drop())
        .then(unlock)
        .then(() => void this.#reading.delete(id));
      this.#reading.set(id, { progress, done });
    }
  }

  async #read(shard: string, progress: Progress<string>): Promise<void> {
    const { client, name, checkpoints, pollInterval } = this.#stream;
    const { signal: abortSignal } = this.#closing;
    const checkpoint = await checkpoints.get(this.#keyOf(shard));
    const newIterator = async () => {
      const after = progress.last ?? checkpoint;
      const ShardIteratorType = after ? 'AFTER_SEQUENCE_NUMBER' : 'TRIM_HORIZON';
      const request = { StreamName: name, ShardId: shard, ShardIteratorType, StartingSequenceNumber: after } as const;
      return (await client.getShardIterator(request, { abortSignal })).ShardIterator;
    };
    for (let iterator: string | undefined, isOpen = checkpoint !== shardEnd; isOpen;) {
      let next = performance.now();
      try {
        iterator ??= await newIterator();
        const page = await client.getRecords({ ShardIterator: iterator, Limit: recordsInRead }, { abortSignal });
        for (const record of page.Records ?? []) {
          while (!progress.isReady) await this.#window.changed();
          progress.hand(fromRecord(record, shard), record.SequenceNumber!);
        }
        iterator = page.NextShardIterator;
        isOpen = Boolean(iterator);
        const isBehind = page.Records?.length || page.MillisBehindLatest;
        next += isBehind ? leastPause : Math.max(pollInterval, leastPause);
      } catch (error) {
        // An iterator lasts five minutes, which one slow run can outlast.
        if (isNamed(error, /^ExpiredIteratorException$/)) iterator = undefined;
        else if (isNamed(error, throttled)) next = performance.now() + pauseWhenThrottled;
        else throw error;
      }
      if (isOpen) await sleep(Math.max(0, next - performance.now()), undefined, { signal: abortSignal });
    }
    await progress.finished();
    if (progress.isLost) return;
    await checkpoints.put(this.#keyOf(shard), shardEnd);
    this.#ended.add(shard);
    this.#surveys.wake();
  }
}
