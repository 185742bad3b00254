import { FormatError } from '../../language/formats/error.ts';
import { objectOf } from '../../language/values/objects.ts';
import { isList, toText, type Bytes, type Value, type ValueObject } from '../../language/values/value.ts';
import { decodeBody } from '../codecs/decode.ts';
import { encodeBody } from '../codecs/encode.ts';
import type { CodecOptions } from '../codecs/options.ts';

export type Pairs = readonly { readonly name: string; readonly value: Value }[];

/** A request or a mock, as a test writes it. */
export interface WrittenContent {
  readonly headers?: Pairs;
  readonly contentType?: string;
  readonly body?: Value;
}

/** Headers and query parameters are text on the wire, however a test writes them. */
export function asWireText(value: Value): Value {
  if (value === null) return null;
  return isList(value) ? value.map(asWireText) : toText(value);
}

export function wireFields(entries: Pairs = [], rename = (name: string) => name): ValueObject {
  return objectOf(entries.map(({ name, value }) => [rename(name), asWireText(value)]));
}

/** The headers have lower-case names, and include the content type. */
export async function contentOf(
  written: WrittenContent,
  codec: CodecOptions = {},
): Promise<{ headers: ValueObject; body: Bytes }> {
  const headers = wireFields(written.headers, (name) => name.toLowerCase());
  const contentType = written.contentType ?? (toText(headers['content-type'] ?? null) || codec.contentType);
  const body = await encodeBody(written.body ?? null, { ...codec, contentType });
  return { headers: body.contentType ? { ...headers, 'content-type': body.contentType } : headers, body };
}

/** A body, read as text if text is expected or if it does not parse, and otherwise by its content type. */
export async function readLike(expected: Value | undefined, body: Bytes | undefined): Promise<Value> {
  const isText = typeof expected === 'string';
  if (!body?.data.length) return isText ? '' : null;
  try {
    return await decodeBody(body, isText ? { contentType: 'text/plain' } : {});
  } catch (error) {
    if (error instanceof FormatError) return body.data.toString();
    throw error;
  }
}
