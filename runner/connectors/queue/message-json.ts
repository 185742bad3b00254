import type { Message } from './contract.ts';

const textFields = ['id', 'contentType', 'correlationId', 'replyTo', 'key', 'fileName'] as const;

type Properties = Partial<Omit<Message, 'body' | 'unread' | 'native'>> & Pick<Message, 'headers'>;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The properties of a message in parsed JSON that another program may have written. Throws if they are malformed. */
export function messageProperties(json: unknown): Properties {
  if (!isObject(json)) throw new Error('A message must be an object.');
  const { headers = {}, anonymous, sentAt } = json;
  if (!isObject(headers) || Object.values(headers).some((value) => typeof value !== 'string')) {
    throw new Error('The `headers` of a message must be an object of texts.');
  }
  const properties: Record<string, unknown> = { headers };
  for (const field of textFields) {
    const value = json[field];
    if (typeof value === 'string') properties[field] = value;
    else if (value != null) throw new Error(`The \`${field}\` of a message must be text.`);
  }
  if (anonymous === true) properties.anonymous = true;
  if (typeof sentAt === 'number') properties.sentAt = sentAt;
  return properties as Properties;
}
