import { hash } from 'node:crypto';
import type { protos } from '@google-cloud/pubsub';
import { ownHeaders } from '../../../delivery/headers.ts';
import type { Message } from '../contract.ts';
import { attributesOf, messageFrom, packed, sizeOfAttributes, unpacked } from '../service/attributes.ts';
import type { Leased } from '../service/leases.ts';
import { sized, subscriptionHeader, type Parcel } from '../service/service.ts';

export type Entry = protos.google.pubsub.v1.IPubsubMessage;

/** Of one request, less room for the topic's name. */
export const mostBytes = 10_000_000 - 1000;

const longestKey = 1024;
/** What protobuf adds to each field, at most. */
const framing = 10;

const rules = {
  most: 100,
  longestValue: 1024,
  allows: (name: string) => name !== '' && Buffer.byteLength(name) <= 256 && !/^goog/i.test(name),
};

export function toPubsub(message: Message): Parcel<Entry> {
  const attributes = packed(attributesOf(message), rules);
  const { key = '', body } = message;
  const orderingKey = Buffer.byteLength(key) > longestKey ? hash('sha256', key) : key;
  const fields = Object.keys(attributes).length + 3;
  const size = body.length + sizeOfAttributes(attributes) + Buffer.byteLength(orderingKey) + fields * framing;
  return sized({ data: body, attributes, orderingKey }, size, mostBytes, 'the most that Pub/Sub takes');
}

/** `named` is the subscription, if the trigger's options name one. */
export function fromPubsub(
  { ackId, message, deliveryAttempt }: protos.google.pubsub.v1.IReceivedMessage,
  named: string | undefined,
): Leased {
  const { messageId, data, attributes, orderingKey, publishTime } = message!;
  const headers = unpacked({ ...attributes });
  if (named) headers[subscriptionHeader] = named;
  // A dead letter that is replayed reaches every subscription, with the name of the one on which it failed.
  else if (!(ownHeaders.failedRuns in headers)) delete headers[subscriptionHeader];
  return {
    id: messageId!,
    handle: ackId!,
    // Attempts are counted only on a subscription with a dead-letter policy.
    redelivered: deliveryAttempt ? deliveryAttempt > 1 : undefined,
    message: messageFrom(headers, {
      id: messageId!,
      body: data as Uint8Array,
      key: orderingKey || undefined,
      sentAt: publishTime ? Number(publishTime.seconds) * 1000 + Math.floor((publishTime.nanos ?? 0) / 1e6) : undefined,
    }),
  };
}
