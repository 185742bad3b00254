// A topic-to-topic relay as one would write it by hand: what has arrived is sent on, and then its offsets are committed.
import { Producer } from '@platformatic/kafka';
import { KafkaConsumer } from '../../../runner/connectors/queue/kafka/consumer.ts';

const [broker, from, to] = process.argv.slice(2);
const options = { clientId: 'by-hand', bootstrapBrokers: [broker] };
const producer = new Producer(options);
const consumer = new KafkaConsumer({ ...options, groupId: 'by-hand' });
const stream = await consumer.consume({ topics: [from], mode: 'earliest', autocommit: false, maxWaitTime: 500 });
console.log('ready');

let batch = [];
for await (const record of stream) {
  // The most that Kafka's Java client hands out at a time.
  if (batch.push(record) < 500 && stream.readableLength > 0) continue;
  const messages = batch.map(({ key, value, headers }) => ({ topic: to, partition: 0, key, value, headers }));
  await producer.send({ messages, acks: -1 });
  const ends = new Map(batch.map(({ partition, offset }) => [partition, offset + 1n]));
  const offsets = [...ends].map(([partition, offset]) => ({ topic: from, partition, offset, leaderEpoch: -1 }));
  await consumer.commit({ offsets });
  batch = [];
}
