import { hash } from 'node:crypto';
import type { _Record as KinesisRecord } from '@aws-sdk/client-kinesis';
import { bytesOf, ownHeaders } from '../../../delivery/headers.ts';
import type { Message } from '../contract.ts';
import { attributesOf, messageFrom, parseAttributes } from '../service/attributes.ts';
import { sized, type Parcel } from '../service/service.ts';

export interface Entry {
  readonly Data: Uint8Array;
  readonly PartitionKey: string;
}

/** A record has no headers, so they go in a first line: this mark, then a JSON object. */
const mark = Buffer.from('millrace/1 ');
const lineFeed = 10;
const longestKey = 256;

/** Delivery cannot do without the headers of a redelivery or a dead letter. */
export const needsHeaders = ({ headers }: Message) => ownHeaders.failedRuns in headers || ownHeaders.error in headers;

export function toRecord(message: Message, withHeaders: boolean, mostBytes: number): Parcel<Entry> {
  const key = message.key || message.id;
  const PartitionKey = key.length > longestKey ? hash('sha256', key) : key;
  const Data = withHeaders
    ? Buffer.concat([mark, Buffer.from(`${JSON.stringify(attributesOf(message))}\n`), message.body])
    : bytesOf(message).data;
  const size = Data.length + Buffer.byteLength(PartitionKey);
  return sized({ Data, PartitionKey }, size, mostBytes, '`maxMessageSize`');
}

export function fromRecord(record: KinesisRecord, shard: string): Message {
  const { buffer, byteOffset, length } = record.Data ?? new Uint8Array();
  const data = Buffer.from(buffer, byteOffset, length);
  const given = { id: `${shard}:${record.SequenceNumber}`, sentAt: record.ApproximateArrivalTimestamp?.getTime() };
  const end = mark.equals(data.subarray(0, mark.length)) ? data.indexOf(lineFeed) : -1;
  const attributes = end > 0 && parseAttributes(data.toString('utf8', mark.length, end));
  return attributes
    ? messageFrom(attributes, { ...given, body: data.subarray(end + 1) })
    : { ...given, body: data, headers: {}, key: record.PartitionKey };
}
