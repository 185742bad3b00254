import type { MessagesStream } from '@platformatic/kafka';
import type { Consumer } from '../contract.ts';
import { Progress, type Window } from '../service/progress.ts';
import type { Lost } from '../service/service.ts';
import { KafkaConsumer, type Group } from './consumer.ts';
import { explain, plainly } from './errors.ts';
import { fromKafka } from './messages.ts';

const fetching = { autocommit: false, maxWaitTime: 500, maxBytes: 8 * 2 ** 20, maxBytesPerPartition: 2 ** 20 };

/** A member of a consumer group that reads one topic. */
export class GroupMember implements Consumer {
  readonly #consumer: KafkaConsumer;
  readonly #topic: string;
  readonly #window: Window;
  readonly #lost: Lost;
  readonly #partitions = new Map<number, Progress<bigint>>();
  #stream: MessagesStream<Buffer, Buffer, Buffer, Buffer> | undefined;
  /** Counts rebalances, and the close, so that the reading of an earlier one stops. */
  #round = 0;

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
    this.#consumer.topics.track(topic);
    // A broker holds the first join for seconds, which must not hold up the runner's start.
    this.#consumer.joinGroup({}).catch(this.#lost);
  }

  async close(): Promise<void> {
    this.#round++;
    this.#stream?.destroy();
    await Promise.all([...this.#partitions.values()].map((progress) => progress.drop()));
    await this.#consumer.close(true);
  }

  /** Runs on a partition that stays with this member go on. Those on one that has left are lost. */
  #rebalanced(): void {
    const [topic, round] = [this.#topic, ++this.#round];
    const assigned = this.#consumer.assignments?.find((each) => each.topic === topic)?.partitions ?? [];
    for (const [partition, progress] of this.#partitions) {
      if (assigned.includes(partition)) continue;
      this.#partitions.delete(partition);
      void progress.drop();
    }
    for (const partition of assigned.filter((each) => !this.#partitions.has(each))) {
      const commit = (offset: bigint) =>
        this.#consumer.commit({ offsets: [{ topic, partition, offset, leaderEpoch: -1 }] }).catch(explain);
      this.#partitions.set(partition, new Progress(this.#window, commit));
    }
    // The old stream would keep its place in a partition with no commit yet, and so skip what was dropped.
    this.#stream?.destroy();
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
