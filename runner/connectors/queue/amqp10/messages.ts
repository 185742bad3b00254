import rhea, { type Message as AmqpMessage } from 'rhea';
import { bytesOf } from '../../../delivery/headers.ts';
import type { Message } from '../contract.ts';
import { fileNameHeader, idFromContent, keyHeader } from '../messages.ts';

const dataSection = 0x75;

class Native {
  readonly raw: AmqpMessage;
  readonly body: Buffer;

  constructor(raw: AmqpMessage, body: Buffer) {
    this.raw = raw;
    this.body = body;
  }
}

/** rhea gives a binary, a UUID and a decimal alike as bytes. In hex, none of them is changed. */
function textOf(value: unknown): string {
  if (Buffer.isBuffer(value)) return `0x${value.toString('hex')}`;
  if (value instanceof Date) return value.toISOString();
  return typeof value === 'object' && value !== null ? jsonOf(value) : String(value ?? '');
}

function jsonOf(value: unknown): string {
  return JSON.stringify(value, function (this: Record<string, unknown>, name, part: unknown) {
    return Buffer.isBuffer(this[name]) ? textOf(this[name]) : part;
  });
}

/** A map, list or number, such as a JMS map message, becomes JSON. */
function bodyOf({ body }: AmqpMessage): { data: Buffer; contentType?: string } {
  if (body === undefined || body === null) return { data: Buffer.alloc(0) };
  if (typeof body === 'string' || Buffer.isBuffer(body)) return { data: Buffer.from(body) };
  const isSection = typeof body.collect_sections === 'function';
  if (isSection && body.typecode === dataSection)
    return { data: body.multiple ? Buffer.concat(body.content) : body.content };
  return { data: Buffer.from(jsonOf(isSection ? body.content : body)), contentType: 'application/json' };
}

export function fromAmqp(raw: AmqpMessage): Message {
  const { data, contentType } = bodyOf(raw);
  const texts = Object.entries(raw.application_properties ?? {}).map(([name, value]) => [name, textOf(value)]);
  const { [keyHeader]: key, [fileNameHeader]: fileName, ...headers } = Object.fromEntries(texts);
  const correlationId = raw.correlation_id === undefined ? undefined : textOf(raw.correlation_id);
  const sentAt = raw.creation_time?.getTime();
  const anonymous = raw.message_id === undefined;
  return {
    id: anonymous ? idFromContent(data, `${correlationId} ${sentAt}`) : textOf(raw.message_id),
    anonymous,
    body: data,
    headers,
    contentType: raw.content_type ?? contentType,
    correlationId,
    replyTo: raw.reply_to,
    key: key ?? raw.group_id,
    fileName,
    sentAt,
    native: new Native(raw, data),
  };
}

/** rhea would send a whole number as unsigned, which JMS has no type for. */
function signed(value: unknown): unknown {
  if (typeof value !== 'number' || !Number.isSafeInteger(value)) return value;
  return value === (value | 0) ? rhea.types.wrap_int(value) : rhea.types.wrap_long(value);
}

/** Leaves out the time to live, which would drop a dead letter. */
export function toAmqp(message: Message, replyTo: string | undefined): AmqpMessage {
  const native = message.native instanceof Native ? message.native : undefined;
  const raw = native?.raw;
  const properties: Record<string, unknown> = {};
  for (const [name, text] of Object.entries(message.headers)) {
    const typed: unknown = raw?.application_properties?.[name];
    properties[name] = typed !== undefined && textOf(typed) === text ? signed(typed) : text;
  }
  if (message.fileName !== undefined) properties[fileNameHeader] = message.fileName;
  // Not the group id, with which a broker would tie a waiting message's whole group to one consumer.
  if (message.key !== undefined) properties[keyHeader] = message.key;
  return {
    durable: true,
    message_id: message.anonymous ? undefined : message.id,
    correlation_id: message.correlationId,
    reply_to: replyTo,
    content_type: message.contentType,
    creation_time: new Date(message.sentAt ?? Date.now()),
    application_properties: properties,
    priority: raw?.priority,
    subject: raw?.subject,
    group_id: raw?.group_id,
    content_encoding: raw?.content_encoding,
    body: raw && native.body === message.body ? raw.body : rhea.message.data_section(bytesOf(message).data),
  };
}
