import { randomUUID } from 'node:crypto';
import type { Destination, Message, Source } from '../contract.ts';
import { messageProperties } from '../message-json.ts';
import type { ServerAddress } from '../server-address.ts';

// What a client and a server say to each other. Each call is a POST of JSON to `PATH/v1/NAME`.

export const version = 'v1';

/** How often each side shows a consumer's other side that it lives, and how long a silence may last. */
export const heartbeat = 10_000;
export const longestSilence = 3 * heartbeat;

export type WireMessage = Omit<Message, 'body' | 'unread' | 'native'> & { readonly body: string };

export interface WireSend {
  readonly to: Destination;
  readonly message: WireMessage;
  /** In milliseconds, since two machines' clocks differ. */
  readonly delay?: number | undefined;
}

/** Sends, and perhaps an acknowledgement, that are stored together. */
export interface Change {
  readonly sends: readonly WireSend[];
  readonly settles?: { readonly consumer: string; readonly number: number } | undefined;
}

/** A line of the answer to `consume`. The first has just `consumer`. */
export interface Handed {
  readonly consumer?: string;
  readonly number: number;
  readonly redelivered: boolean;
  readonly message: WireMessage;
}

export type WireSource = Pick<Source, 'queue' | 'topic' | 'prefetch' | 'concurrency' | 'temporary'>;

export function toWire(message: Message): WireMessage {
  const { id, anonymous, body, contentType, headers, correlationId, replyTo, key, fileName, sentAt } = message;
  const base64 = Buffer.from(body.buffer, body.byteOffset, body.length).toString('base64');
  const properties = { contentType, headers, correlationId, replyTo, key, fileName, sentAt };
  return { id, ...(anonymous && { anonymous }), body: base64, ...properties };
}

/** Throws if it is malformed. */
export function fromWire(wire: WireMessage): Message {
  const properties = messageProperties(wire);
  const body = typeof wire.body === 'string' ? Buffer.from(wire.body, 'base64') : undefined;
  // Node skips whatever is not base64.
  if (!body || Math.ceil(body.length / 3) * 4 !== wire.body.length) {
    throw new Error('The `body` of a message must be base64.');
  }
  return { ...properties, id: properties.id ?? randomUUID(), body };
}

export interface Endpoint extends ServerAddress {
  readonly username: string;
  readonly password: string;
  /** What goes before `/v1`. */
  readonly path: string;
}
