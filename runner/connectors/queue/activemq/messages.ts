import { isAscii, isUtf8 } from 'node:buffer';
import { mediaTypeOf } from '../../../codecs/media-type.ts';
import { NotSent, type Destination, type Message, type Send } from '../contract.ts';
import { fileNameHeader, isReplyQueue, keyHeader } from '../messages.ts';
import { topicHeader } from '../topics.ts';
import type { Frame, Headers } from './stomp.ts';

/** The broker gives each copy of a message an id of its own, so ours travels in a header. */
const idHeader = 'millrace-id';
/** Stands before a flow's header whose name means something to the broker. */
const shield = 'millrace-header-';
const ownHeaders = new Set(
  `destination message-id subscription ack receipt transaction content-length content-type correlation-id reply-to
   persistent priority expires timestamp redelivered browser original-destination transformation amq-msg-type
   ${idHeader} ${keyHeader} ${fileNameHeader}`.split(/\s+/),
);

/** Whether a body came as a JMS text message. One that a flow passes on as it is keeps its kind. */
const cameAsText = new WeakMap<Uint8Array, boolean>();

class Native {
  readonly priority: string | undefined;

  constructor(headers: Headers) {
    this.priority = headers.priority;
  }
}

export function addressOf({ kind, name }: Destination): string {
  if (kind === 'reply' && name.startsWith('/')) return name;
  if (kind !== 'reply' && /[,*>?]/.test(name))
    throw new NotSent(`ActiveMQ would read the name ${name} as a list, a pattern or options`);
  return `/${kind === 'topic' ? 'topic' : isReplyQueue(name) ? 'temp-queue' : 'queue'}/${name}`;
}

export function fromStomp({ headers: all, body: raw }: Frame): Message {
  const isText = all['content-length'] === undefined;
  const body = isText && !isUtf8(raw) ? fromJavaText(raw) : raw;
  const headers: Record<string, string> = {};
  for (const [name, value = ''] of Object.entries(all)) {
    if (!ownHeaders.has(name)) headers[name.startsWith(shield) ? name.slice(shield.length) : name] = value;
  }
  cameAsText.set(body, isText);
  if (all.destination?.startsWith('/topic/')) headers[topicHeader] = all.destination.slice('/topic/'.length);
  return {
    id: all[idHeader] ?? all['message-id'] ?? '',
    body,
    headers,
    contentType: all['content-type'],
    correlationId: all['correlation-id'],
    replyTo: all['reply-to']?.replace(/^\/queue\//, ''),
    key: all[keyHeader],
    fileName: all[fileNameHeader],
    sentAt: Number(all.timestamp) || undefined,
    native: new Native(all),
  };
}

export function toStomp({ to, message }: Send): Frame {
  const { body, replyTo } = message;
  const native = message.native instanceof Native ? message.native : undefined;
  const shielded = Object.entries(message.headers).map(([name, value]) => [
    ownHeaders.has(name) ? shield + name : name,
    value,
  ]);
  const headers = {
    ...Object.fromEntries(shielded),
    destination: addressOf(to),
    persistent: 'true',
    // A length makes it a JMS bytes message.
    'content-length': goesAsText(message) ? undefined : String(body.length),
    'content-type': message.contentType,
    'correlation-id': message.correlationId,
    'reply-to': replyTo && addressOf({ kind: 'reply', name: replyTo }),
    priority: native?.priority,
    [keyHeader]: message.key,
    [idHeader]: message.anonymous ? undefined : message.id,
    [fileNameHeader]: message.fileName,
  };
  return { headers, body };
}

// ActiveMQ 5.17 copies text between STOMP and Java as it is. But Java's form of UTF-8 writes a character past U+FFFF,
// such as an emoji, as two surrogates, and NUL as two bytes; and Java's client throws on the proper form.

function goesAsText({ body, contentType }: Message): boolean {
  const { format, charset = 'utf-8' } = mediaTypeOf(contentType);
  const isText = cameAsText.get(body) ?? (format !== 'bytes' && format !== 'multipart' && /^utf-?8$/i.test(charset));
  return isText && !body.includes(0) && (isAscii(body) || (isUtf8(body) && !body.some((byte) => byte >= 0xf0)));
}

function fromJavaText(body: Uint8Array): Buffer {
  const unit = (three: string) => 0xd000 | ((three.charCodeAt(1) & 0x3f) << 6) | (three.charCodeAt(2) & 0x3f);
  const mended = Buffer.from(body)
    .toString('latin1')
    .replaceAll('\xC0\x80', '\0')
    .replace(/(\xED[\xA0-\xAF][\x80-\xBF])(\xED[\xB0-\xBF][\x80-\xBF])/g, (_, high: string, low: string) =>
      Buffer.from(String.fromCharCode(unit(high), unit(low))).toString('latin1'),
    );
  return Buffer.from(mended, 'latin1');
}
