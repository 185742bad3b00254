import type { MessagesStream } from '@platformatic/kafka';
import { Batches } from '../batches.ts';
import type { Consumer } from '../contract.ts';
import { Progress, type Window } from '../service/progress.ts';
import type { Lost } from '../service/service.ts';
import { KafkaConsumer, type Group } from './consumer.ts';
import { explain, needsRejoin, plainly } from './errors.ts';
import { fromKafka } from './messages.ts';

const fetching = { autocommit: false, maxWaitTime: 500, maxBytes: 8 * 2 ** 20, maxBytesPerPartition: 2 ** 20 };

interface Commit {
  readonly partition: number;
  readonly offset: bigint;
  readonly progress: Progress<bigint>;
}

/** A member of a consumer group that reads one topic. */
export class GroupMember implements Consumer {
  readonly #consumer: KafkaConsumer;
  readonly #topic: string;
  readonly #window: Window;
  readonly #lost: Lost;
  readonly #partitions = new Map<number, Progress<bigint>>();
  readonly #commits = new Batches<Commit>((commits) => this.#commit(commits));
  #stream: MessagesStream<Buffer, Buffer, Buffer, Buffer> | undefined;
  /** Counts rebalances, and the close, so that the reading of an earlier one stops. */
  #round = 0;
  #partitionCount: number | undefined;
  #nextRound = Promise.withResolvers<void>();

  constructor(options: Group, lease: number, topic: string, window: Window, lost: Lost) {
    this.#topic = topic;
    this.#window = window;
    this.#lost = (cause) => lost(plainly(cause));
    this.#consumer = new KafkaConsumer({
      ...options,
      ...fetching,
      sessionTimeout: lease,
      rebalanceTimeout: lease,
      heartbeatInterval: Math.min(3000, lease / 4),
      leaveGroupTimeout: 2000,
      // The answer to a join comes only when the rebalance is over.
      requestTimeout: lease + 10_000,
    });
    this.#consumer.on('error', this.#lost);
    this.#consumer.on('consumer:heartbeat:stalled', ({ lastError }) => this.#lost(lastError ?? 'no heartbeat came'));
    this.#consumer.on('consumer:group:join', () => this.#rebalanced());
    this.#consumer.on('client:metadata', ({ topics }) => this.#noticeGrowth(topics.get(topic)?.partitionsCount));
    this.#consumer.topics.track(topic);
    // A broker holds the first join for seconds, which must not hold up the runner's start.
    this.#consumer.joinGroup({}).catch(this.#lost);
  }

  async close(): Promise<void> {
    this.#endRound();
    await Promise.all([...this.#partitions.values()].map((progress) => progress.drop()));
    await this.#consumer.close(true);
  }

  /** Neither the broker nor the client rebalances for new partitions, so no one would read them. */
  #noticeGrowth(count: number | undefined): void {
    this.#partitionCount ??= count;
    if (count && count > this.#partitionCount!) this.#lost(`${this.#topic} has new partitions, to be shared out`);
  }

  #endRound(): number {
    // The stream would keep its place in a partition with no commit yet, and so skip what was dropped.
    this.#stream?.destroy();
    this.#nextRound.resolve();
    this.#nextRound = Promise.withResolvers();
    return ++this.#round;
  }

  /** Waits out a rebalance: the client answers a commit that one has overtaken by starting another. */
  async #commit(commits: readonly Commit[]): Promise<void> {
    const offsets = commits
      .filter(({ progress }) => !progress.isLost)
      .map(({ partition, offset }) => ({ topic: this.#topic, partition, offset, leaderEpoch: -1 }));
    if (offsets.length === 0) return;
    try {
      if (this.#consumer.isActive()) return await this.#consumer.commit({ offsets });
      await this.#nextRound.promise;
    } catch (error) {
      if (!needsRejoin(error) || !this.#consumer.isActive()) {
        // If it failed to rejoin, the client sends no more heartbeats, and tells no one else.
        this.#lost(error);
        explain(error);
      }
    }
    return this.#commit(commits);
  }

  /** Runs on a partition that stays with this member go on. Those on one that has left are lost. */
  #rebalanced(): void {
    const [topic, round] = [this.#topic, this.#endRound()];
    const assigned = this.#consumer.assignments?.find((each) => each.topic === topic)?.partitions ?? [];
    for (const [partition, progress] of this.#partitions) {
      if (assigned.includes(partition)) continue;
      this.#partitions.delete(partition);
      void progress.drop();
    }
    for (const partition of assigned.filter((each) => !this.#partitions.has(each))) {
      const progress: Progress<bigint> = new Progress<bigint>(this.#window, (offset) =>
        this.#commits.add({ partition, offset, progress }),
      );
      this.#partitions.set(partition, progress);
    }
    if (assigned.length > 0) this.#read(round).catch((error: unknown) => round === this.#round && this.#lost(error));
  }

  async #read(round: number): Promise<void> {
    const stream = await this.#consumer.consume({
      ...fetching,
      topics: [this.#topic],
      mode: 'committed',
      fallbackMode: 'earliest',
    });
    if (round !== this.#round) return void stream.on('error', () => {}).destroy();
    this.#stream = stream;
    // Where each partition that stayed had got to. The new stream starts further back, at its last commit.
    const handedOut = new Map([...this.#partitions].map(([partition, { last }]) => [partition, last ?? 0n]));
    for await (const record of stream) {
      const progress = this.#partitions.get(record.partition);
      if (!progress || record.offset < (handedOut.get(record.partition) ?? 0n)) continue;
      while (!progress.isReady && round === this.#round) await this.#window.changed();
      if (round !== this.#round) return;
      progress.hand(fromKafka(record), record.offset + 1n);
    }
    throw new Error('its records stopped coming');
  }
}
