import { Bytes, toText, type Value, type ValueObject } from '../../../../language/values/value.ts';
import { bytesOf } from '../../../delivery/headers.ts';
import type { Message } from '../contract.ts';
import { messageProperties } from '../message-json.ts';

/** The values of `queue, body, content_type, properties, due`. */
export function rowOf(queue: string, message: Message, due = 0): Value[] {
  const { contentType = null, id, anonymous, headers, correlationId, replyTo, key, fileName } = message;
  const properties = { id, anonymous, headers, correlationId, replyTo, key, fileName, sentAt: Date.now() };
  return [queue, bytesOf(message), contentType, JSON.stringify(properties), due > Date.now() ? Math.ceil(due) : 0];
}

/** Other programs may insert rows too, so one whose properties cannot be read still gives a message. */
export function messageIn({ seq, body = null, content_type: type, properties }: ValueObject): Message {
  const content = {
    id: `row-${toText(seq ?? null)}`,
    body: body instanceof Bytes ? body.data : Buffer.from(toText(body)),
    contentType: typeof type === 'string' ? type : undefined,
  };
  const written = toText(properties ?? null);
  try {
    return { ...content, ...messageProperties(JSON.parse(written || '{}')) };
  } catch {
    return { ...content, headers: { 'millrace-unreadable-properties': written } };
  }
}

export const seqOf = ({ seq }: ValueObject) => Number(seq);
