import type { Message as AmqpMessage, MessageProperties, Options } from 'amqplib';
import type { Message } from '../contract.ts';
import { fileNameHeader, idFromContent, keyHeader } from '../messages.ts';
import { topicHeader } from '../topics.ts';

/** The broker acts on these or writes them itself, so they must not be sent on. */
const brokerHeaders = new Set(['CC', 'BCC', 'x-delivery-count', 'x-acquired-count']);

class Native {
  readonly properties: MessageProperties;

  constructor(properties: MessageProperties) {
    this.properties = properties;
  }
}

export function fromAmqp({ content, fields, properties }: AmqpMessage, isSubscription = false): Message {
  const headers: Record<string, string> = {};
  for (const name in properties.headers) {
    if (name === keyHeader || name === fileNameHeader || brokerHeaders.has(name)) continue;
    headers[name] = headerText(properties.headers[name]);
  }
  const isRouted = fields.exchange !== '';
  if (isSubscription && isRouted) headers[topicHeader] = fields.routingKey;
  const { messageId, correlationId, timestamp } = properties;
  return {
    id: messageId || idFromContent(content, `${correlationId} ${timestamp}`),
    anonymous: !messageId,
    body: content,
    headers,
    contentType: properties.contentType,
    correlationId,
    replyTo: properties.replyTo,
    key: properties.headers?.[keyHeader] ?? (isRouted ? fields.routingKey : undefined),
    fileName: properties.headers?.[fileNameHeader],
    sentAt: timestamp === undefined ? undefined : timestamp * 1000,
    native: new Native(properties),
  };
}

/** Leaves out `expiration`, which would drop a dead letter, and `userId`, which the broker would refuse. */
export function toAmqp(message: Message): Options.Publish {
  const native = message.native instanceof Native ? message.native.properties : undefined;
  const headers: Record<string, unknown> = {};
  if (message.key !== undefined) headers[keyHeader] = message.key;
  if (message.fileName !== undefined) headers[fileNameHeader] = message.fileName;
  for (const [name, text] of Object.entries(message.headers)) {
    if (brokerHeaders.has(name)) throw new Error(`RabbitMQ keeps the header ${name} for itself`);
    const typed = native?.headers?.[name];
    headers[name] = typed !== undefined && marked(typed) === typed && headerText(typed) === text ? typed : text;
  }
  return {
    persistent: true,
    mandatory: true,
    // amqplib makes them a prototype, which costs much even when there are none.
    headers: Object.keys(headers).length > 0 ? headers : undefined,
    messageId: message.anonymous ? undefined : message.id,
    contentType: message.contentType,
    correlationId: message.correlationId,
    replyTo: message.replyTo,
    timestamp: Math.floor((message.sentAt ?? Date.now()) / 1000),
    contentEncoding: native?.contentEncoding,
    priority: native?.priority,
    type: native?.type,
    appId: native?.appId,
  } as Options.Publish;
}

function headerText(value: unknown): string {
  if (value === null) return '';
  if (typeof value !== 'object' || Buffer.isBuffer(value)) return String(marked(value));
  return JSON.stringify(value, (_, part) => marked(part));
}

/** amqplib rounds a 64-bit integer as it reads it. The mark keeps it from being taken for the number that was sent. */
function marked(value: unknown): unknown {
  return Number.isInteger(value) && !Number.isSafeInteger(value) ? `~${value}` : value;
}
