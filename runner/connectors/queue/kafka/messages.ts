import type { Message as KafkaMessage, MessageToProduce } from '@platformatic/kafka';
import { bytesOf } from '../../../delivery/headers.ts';
import type { Message } from '../contract.ts';
import { keyHeader } from '../messages.ts';
import { attributesOf, messageFrom, type Attributes } from '../service/attributes.ts';

type Part = Buffer | null | undefined;
type Received = Pick<
  KafkaMessage<Part, Part, Part, Part>,
  'topic' | 'partition' | 'offset' | 'timestamp' | 'key' | 'value' | 'headerEntries'
>;

/** Keys and headers are bytes, which need not be text, and a value may be null. A redelivery keeps them as they were. */
class Native {
  readonly record: Received;

  constructor(record: Received) {
    this.record = record;
  }
}

/** What a record adds to its parts, and each header to its name and value, at most. */
const framing = { record: 36, header: 10 };

export function fromKafka(record: Received): Message {
  const attributes: Attributes = {};
  for (const [name, value] of record.headerEntries) attributes[name?.toString() ?? ''] = value?.toString() ?? '';
  return messageFrom(attributes, {
    id: `${record.topic}:${record.partition}:${record.offset}`,
    body: record.value ?? Buffer.alloc(0),
    key: record.key?.toString(),
    sentAt: record.timestamp < 0n ? undefined : Number(record.timestamp),
    native: new Native(record),
  });
}

export function toKafka(topic: string, message: Message): { entry: MessageToProduce; size: number } {
  const native = message.native instanceof Native ? message.native.record : undefined;
  const bytesFor = (text: string, original: Part) => (original?.toString() === text ? original : Buffer.from(text));
  const originals = native && new Map(native.headerEntries.map(([name, value]) => [name?.toString(), value]));
  const key = message.key === undefined ? undefined : bytesFor(message.key, native?.key);
  const isTombstone = native && !native.value && message.body.length === 0;
  const headers = new Map<Buffer, Buffer>();
  let size = framing.record + (key?.length ?? 0) + message.body.length;
  for (const [name, text] of Object.entries(attributesOf(message))) {
    if (name === keyHeader) continue;
    const [nameBytes, value] = [Buffer.from(name), bytesFor(text, originals?.get(name))];
    headers.set(nameBytes, value);
    size += framing.header + nameBytes.length + value.length;
  }
  return { entry: { topic, key, value: isTombstone ? undefined : bytesOf(message).data, headers }, size };
}
