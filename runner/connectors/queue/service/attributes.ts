import { NotSent, type Message } from '../contract.ts';
import { fileNameHeader, keyHeader } from '../messages.ts';

/** A message's headers and properties as one flat list, for services that have nothing else. */
export type Attributes = Record<string, string>;

const names = Object.entries({
  id: 'millrace-id',
  contentType: 'content-type',
  correlationId: 'millrace-correlation-id',
  key: keyHeader,
  fileName: fileNameHeader,
}) as ['id' | 'contentType' | 'correlationId' | 'key' | 'fileName', string][];

export function attributesOf(message: Message): Attributes {
  const attributes = { ...message.headers };
  for (const [property, name] of names) {
    const value = message[property];
    if (value !== undefined) attributes[name] = value;
  }
  return attributes;
}

/** `given` is what the service itself says of the message. The attributes, which it uses up, override that. */
export function messageFrom(attributes: Attributes, given: Omit<Message, 'headers'>): Message {
  const message = { ...given, headers: attributes };
  for (const [property, name] of names) {
    const value = attributes[name];
    if (value === undefined) continue;
    message[property] = value;
    delete attributes[name];
  }
  return message;
}

export function sizeOfAttributes(attributes: Attributes): number {
  let size = 0;
  for (const name in attributes) size += Buffer.byteLength(name) + Buffer.byteLength(attributes[name]!);
  return size;
}

export interface AttributeRules {
  readonly most: number;
  /** In bytes. */
  readonly longestValue: number;
  allows(name: string, value: string): boolean;
}

const packName = (index: number) => `millrace-packed-v1-${index}`;

/** Those that the service would refuse go together, as JSON in ASCII, into as many attributes as that takes. */
export function packed(attributes: Attributes, { most, longestValue, allows }: AttributeRules): Attributes {
  const entries = Object.entries(attributes);
  const fits = ([name, value]: [string, string]) => Buffer.byteLength(value) <= longestValue && allows(name, value);
  const plain = entries.filter(fits);
  if (plain.length === entries.length && plain.length <= most) return attributes;
  for (const others = entries.filter((entry) => !fits(entry)); ; others.push(plain.pop()!)) {
    const json = JSON.stringify(Object.fromEntries(others)).replace(
      /[^ -~]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
    const pieces = Array.from({ length: Math.ceil(json.length / longestValue) }, (_, index) => [
      packName(index),
      json.slice(index * longestValue, (index + 1) * longestValue),
    ]);
    if (plain.length + pieces.length <= most) return Object.fromEntries([...plain, ...pieces]);
    if (plain.length === 0) throw new NotSent(`its headers take more than ${most * longestValue} bytes`);
  }
}

export function unpacked(attributes: Attributes): Attributes {
  if (!(packName(0) in attributes)) return attributes;
  const plain = { ...attributes };
  let json = '';
  for (let index = 0; packName(index) in plain; index++) {
    json += plain[packName(index)];
    delete plain[packName(index)];
  }
  const others = parseAttributes(json);
  return others ? { ...plain, ...others } : attributes;
}

/** Nothing unless it is a JSON object of texts. */
export function parseAttributes(json: string): Attributes | undefined {
  try {
    const parsed: unknown = JSON.parse(json);
    const isObject = typeof parsed === 'object' && parsed !== null && !Array.isArray(parsed);
    return isObject && Object.values(parsed).every((value) => typeof value === 'string')
      ? (parsed as Attributes)
      : undefined;
  } catch {
    return undefined;
  }
}
