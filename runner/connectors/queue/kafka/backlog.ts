// Looks at what a consumer group has not committed yet, without joining it.
import { Consumer, IS_CONTROL, type BaseOptions } from '@platformatic/kafka';
import type { Message } from '../contract.ts';
import { explain, isUnknownTopic } from './errors.ts';
import { fromKafka } from './messages.ts';

type Group = BaseOptions & { groupId: string };

interface Range {
  readonly partition: number;
  readonly start: bigint;
  readonly end: bigint;
}

const earliest = -2n;
const partitionMaxBytes = 2 ** 20;

/** Nothing if there is no such topic. */
async function withBacklog<T>(group: Group, topic: string, look: (ranges: Range[], consumer: Consumer) => Promise<T>) {
  const consumer = new Consumer(group);
  try {
    consumer.topics.track(topic);
    const ends = (await consumer.listOffsets({ topics: [topic] })).get(topic)!;
    const starts = (await consumer.listOffsets({ topics: [topic], timestamp: earliest })).get(topic)!;
    const partitions = [...ends.keys()];
    const commits = (await consumer.listCommittedOffsets({ topics: [{ topic, partitions }] })).get(topic)!;
    const ranges = partitions.map((partition) => {
      const [first, commit] = [starts[partition]!, commits[partition]!];
      return { partition, start: commit > first ? commit : first, end: ends[partition]! };
    });
    return await look(
      ranges.filter(({ start, end }) => start < end),
      consumer,
    );
  } catch (error) {
    return isUnknownTopic(error) ? undefined : explain(error);
  } finally {
    await consumer.close();
  }
}

export function countBacklog(group: Group, topic: string): Promise<number | undefined> {
  return withBacklog(group, topic, async (ranges) =>
    ranges.reduce((sum, { start, end }) => sum + Number(end - start), 0),
  );
}

export async function browseBacklog(group: Group, topic: string, limit: number): Promise<Message[]> {
  const messages: Message[] = [];
  await withBacklog(group, topic, async (ranges, consumer) => {
    for (const range of ranges) messages.push(...(await firstOf(consumer, topic, range, limit)));
  });
  return messages.sort((a, b) => (a.sentAt ?? 0) - (b.sentAt ?? 0)).slice(0, limit);
}

async function firstOf(consumer: Consumer, topic: string, { partition, start, end }: Range, limit: number) {
  const { id, partitions } = (await consumer.metadata({ topics: [topic] })).topics.get(topic)!;
  const messages: Message[] = [];
  for (let fetchOffset = start; fetchOffset < end && messages.length < limit;) {
    const wanted = { partition, fetchOffset, partitionMaxBytes, currentLeaderEpoch: -1, lastFetchedEpoch: -1 };
    const request = {
      node: partitions[partition]!.leader,
      maxWaitTime: 0,
      topics: [{ topicId: id, partitions: [wanted] }],
    };
    const batches = (await consumer.fetch(request)).responses[0]?.partitions[0]?.records ?? [];
    if (batches.length === 0) break;
    for (const { attributes, records, firstOffset, firstTimestamp, lastOffsetDelta } of batches) {
      for (const { key, value, headers, offsetDelta, timestampDelta } of attributes & IS_CONTROL ? [] : records) {
        const [offset, timestamp] = [firstOffset + BigInt(offsetDelta), firstTimestamp + timestampDelta];
        if (offset >= start)
          messages.push(fromKafka({ topic, partition, offset, timestamp, key, value, headerEntries: headers }));
      }
      fetchOffset = firstOffset + BigInt(lastOffsetDelta + 1);
    }
  }
  return messages.slice(0, limit);
}
