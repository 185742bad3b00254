// What a consumer group has not committed yet, reached without joining the group.
import { IS_CONTROL } from '@platformatic/kafka';
import { allOf } from '../all-of.ts';
import type { Delivery, Message } from '../contract.ts';
import { KafkaConsumer, type Group } from './consumer.ts';
import { explain, isUnknownTopic, needsRejoin } from './errors.ts';
import { fromKafka } from './messages.ts';

interface Range {
  readonly partition: number;
  readonly start: bigint;
  readonly end: bigint;
}

interface Stored {
  readonly offset: bigint;
  readonly message: Message;
}

const earliest = -2n;
const partitionMaxBytes = 2 ** 20;

/** Each is for one use. */
export class Backlog {
  readonly #topic: string;
  readonly #reader: KafkaConsumer;
  readonly #committer: KafkaConsumer;

  constructor(group: Group, topic: string) {
    this.#topic = topic;
    this.#reader = new KafkaConsumer(group);
    this.#reader.topics.track(topic);
    // With retries, the client would answer a refused commit by joining the group.
    this.#committer = new KafkaConsumer({ ...group, retries: 0 });
    // As Kafka's own tools do. The broker takes such a commit only while the group has no members.
    Object.assign(this.#committer, { generationId: -1, memberId: '' });
  }

  /** Nothing if there is no such topic. */
  count(): Promise<number | undefined> {
    return this.#with(async (ranges) => ranges.reduce((sum, { start, end }) => sum + Number(end - start), 0));
  }

  async browse(limit: number): Promise<Message[]> {
    const found = await this.#with((ranges) => Promise.all(ranges.map((range) => this.#first(range, limit))));
    return (found?.flat() ?? []).sort((a, b) => (a.sentAt ?? 0) - (b.sentAt ?? 0)).slice(0, limit);
  }

  /** A commit passes all before it, so those that are to stay are first given to `copy`, for the back of the topic. */
  async take(
    id: string | undefined,
    each: (delivery: Delivery) => Promise<void>,
    copy: (messages: Message[]) => Promise<void>,
  ): Promise<number> {
    let taken = 0;
    const takeFrom = async ({ partition, start, end }: Range) => {
      // Fails now, before anything is handed out, if the group has members.
      await this.#commit(partition, start);
      let committed = start;
      for await (const page of this.#pages({ partition, start, end })) {
        const wanted = id === undefined ? page : page.filter(({ message }) => message.id === id).slice(0, 1);
        const done = new Set<bigint>();
        const deliver = ({ offset, message }: Stored) =>
          each({ message, redelivered: false, lost: false, acknowledge: async () => void done.add(offset) });
        taken += wanted.length;
        try {
          await allOf(wanted.map(deliver));
        } finally {
          const last = wanted.findLast(({ offset }) => done.has(offset));
          if (last) {
            for await (const passed of this.#pages({ partition, start: committed, end: last.offset }))
              await copy(passed.filter(({ offset }) => !done.has(offset)).map(({ message }) => message));
            await this.#commit(partition, (committed = last.offset + 1n));
          }
        }
        if (id !== undefined && taken > 0) return;
      }
    };
    await this.#with(async (ranges) => {
      for (const range of ranges) if (id === undefined || taken === 0) await takeFrom(range);
    });
    return taken;
  }

  async #with<T>(work: (ranges: Range[]) => Promise<T>): Promise<T | undefined> {
    try {
      const ranges = await this.#ranges().catch((error: unknown) =>
        isUnknownTopic(error) ? undefined : explain(error),
      );
      return ranges && (await work(ranges));
    } finally {
      await Promise.all([this.#reader.close(), this.#committer.close()]);
    }
  }

  async #ranges(): Promise<Range[]> {
    const [reader, topic] = [this.#reader, this.#topic];
    const ends = (await reader.listOffsets({ topics: [topic] })).get(topic)!;
    const starts = (await reader.listOffsets({ topics: [topic], timestamp: earliest })).get(topic)!;
    const partitions = [...ends.keys()];
    const commits = (await reader.listCommittedOffsets({ topics: [{ topic, partitions }] })).get(topic)!;
    const ranges = partitions.map((partition) => {
      const [first, commit] = [starts[partition]!, commits[partition]!];
      return { partition, start: commit > first ? commit : first, end: ends[partition]! };
    });
    return ranges.filter(({ start, end }) => start < end);
  }

  async #first(range: Range, limit: number): Promise<Message[]> {
    const messages: Message[] = [];
    for await (const page of this.#pages(range)) {
      for (const { message } of page) if (messages.push(message) >= limit) return messages;
    }
    return messages;
  }

  async *#pages({ partition, start, end }: Range): AsyncGenerator<Stored[]> {
    const topic = this.#topic;
    for (let next = start; next < end;) {
      const [from, batches] = [next, await this.#fetch(partition, next).catch(explain)];
      if (batches.length === 0) return;
      const page: Stored[] = [];
      for (const { attributes, records, firstOffset, firstTimestamp, lastOffsetDelta } of batches) {
        for (const { key, value, headers, offsetDelta, timestampDelta } of attributes & IS_CONTROL ? [] : records) {
          const [offset, timestamp] = [firstOffset + BigInt(offsetDelta), firstTimestamp + timestampDelta];
          const record = { topic, partition, offset, timestamp, key, value, headerEntries: headers };
          if (offset >= from && offset < end) page.push({ offset, message: fromKafka(record) });
        }
        next = firstOffset + BigInt(lastOffsetDelta + 1);
      }
      yield page;
    }
  }

  async #fetch(partition: number, fetchOffset: bigint) {
    const { id, partitions } = (await this.#reader.metadata({ topics: [this.#topic] })).topics.get(this.#topic)!;
    const wanted = { partition, fetchOffset, partitionMaxBytes, currentLeaderEpoch: -1, lastFetchedEpoch: -1 };
    const topics = [{ topicId: id, partitions: [wanted] }];
    const { responses } = await this.#reader.fetch({ node: partitions[partition]!.leader, maxWaitTime: 0, topics });
    return responses[0]?.partitions.find(({ partitionIndex }) => partitionIndex === partition)?.records ?? [];
  }

  async #commit(partition: number, offset: bigint): Promise<void> {
    const offsets = [{ topic: this.#topic, partition, offset, leaderEpoch: -1 }];
    await this.#committer.commit({ offsets }).catch((error: Error) => {
      if (!needsRejoin(error)) explain(error);
      throw new Error(`the group ${this.#committer.groupId} is reading ${this.#topic}: stop its runners first`);
    });
  }
}
