import { isUtf8 } from 'node:buffer';
import { hash, randomUUID } from 'node:crypto';
import type { Message as SqsMessage, SendMessageBatchRequestEntry } from '@aws-sdk/client-sqs';
import { bytesOf } from '../../../delivery/headers.ts';
import type { Message } from '../contract.ts';
import { attributesOf, messageFrom, packed, sizeOfAttributes, unpacked } from '../service/attributes.ts';
import type { Leased } from '../service/leases.ts';
import { sized, type Parcel } from '../service/service.ts';

export type Entry = Omit<SendMessageBatchRequestEntry, 'Id'>;

/** Of one batch, and of one message on a queue that sets no lower limit. */
export const mostBytes = 2 ** 20;

const encodingHeader = 'millrace-encoding';
const dataType = 'String';
const noKey = 'millrace';

/** SQS takes only the characters of XML, and at least one. */
const isAllowed = (text: string) => text !== '' && !/[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/u.test(text);

const rules = {
  most: 10,
  longestValue: mostBytes,
  allows: (name: string, value: string) =>
    name.length <= 256 && /^(?!aws\.|amazon\.)[\w-]+(?:\.[\w-]+)*$/i.test(name) && isAllowed(value),
};

export function toSqs(message: Message, isFifo: boolean, most: number): Parcel<Entry> {
  const { data } = bytesOf(message);
  const text = isUtf8(data) ? data.toString() : '';
  const isText = isAllowed(text);
  const body = isText ? text : data.toString('base64') || '=';
  const attributes = packed({ ...attributesOf(message), ...(!isText && { [encodingHeader]: 'base64' }) }, rules);
  const typed = Object.entries(attributes).map(([name, value]) => [name, { DataType: dataType, StringValue: value }]);
  const { key = noKey } = message;
  const entry = {
    MessageBody: body,
    MessageAttributes: Object.fromEntries(typed),
    ...(isFifo && {
      MessageGroupId: /^[!-~]{1,128}$/.test(key) ? key : hash('sha256', key),
      // Not the message's id: a redelivery has the same one, and SQS would drop it.
      MessageDeduplicationId: randomUUID(),
    }),
  };
  const size = Buffer.byteLength(body) + sizeOfAttributes(attributes) + typed.length * dataType.length;
  return sized(entry, size, most, '`maxMessageSize`');
}

export function fromSqs({ MessageId, ReceiptHandle, Body = '', MessageAttributes, Attributes }: SqsMessage): Leased {
  const texts = Object.entries(MessageAttributes ?? {}).map(([name, { StringValue, BinaryValue = [] }]) => [
    name,
    StringValue ?? Buffer.from(BinaryValue).toString('base64'),
  ]);
  const { [encodingHeader]: encoding, ...attributes } = unpacked(Object.fromEntries(texts));
  const group = Attributes?.MessageGroupId;
  return {
    id: MessageId!,
    handle: ReceiptHandle!,
    redelivered: Attributes?.ApproximateReceiveCount !== '1',
    message: messageFrom(attributes, {
      id: MessageId!,
      body: Buffer.from(Body, encoding === 'base64' ? 'base64' : 'utf8'),
      key: group === noKey ? undefined : group,
      sentAt: Number(Attributes?.SentTimestamp) || undefined,
    }),
  };
}
