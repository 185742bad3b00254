import { objectOf } from '../../language/values/objects.ts';
import { Bytes, type ValueObject } from '../../language/values/value.ts';
import type { Message } from '../connectors/queue/contract.ts';
import type { Headers } from '../engine/outgoing.ts';

/** The headers that delivery writes. */
export const ownHeaders = {
  /** How many runs have failed so far. Flows see it as `request.attempt`. */
  failedRuns: 'millrace-failed-runs',
  error: 'millrace-error',
  attempts: 'millrace-attempts',
  source: 'millrace-source',
  status: 'millrace-status',
  inReplyTo: 'millrace-in-reply-to',
} as const;

export function messageHeaders(headers: Headers): Record<string, string> {
  for (const name in headers) {
    const value = headers[name];
    if (Array.isArray(value)) return messageHeaders({ ...headers, [name]: value.join(', ') });
  }
  return headers as Record<string, string>;
}

/** As flows see them: with lower-case names, and the content type among them. */
export function visibleHeaders({ headers, contentType }: Message): ValueObject {
  const entries = Object.entries(headers)
    .filter(([name]) => name !== ownHeaders.failedRuns)
    .map(([name, value]): [string, string] => [name.toLowerCase(), value]);
  return objectOf(contentType === undefined ? entries : [...entries, ['content-type', contentType]]);
}

export function bytesOf({ body, contentType }: Message): Bytes {
  return new Bytes(Buffer.isBuffer(body) ? body : Buffer.from(body.buffer, body.byteOffset, body.length), contentType);
}
