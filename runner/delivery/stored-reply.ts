import { Bytes } from '../../language/values/value.ts';
import type { Headers } from '../engine/outgoing.ts';
import type { EncodedReply } from '../engine/run-flow.ts';

export const noReply: EncodedReply = { status: 204, headers: {}, body: undefined };

interface Head {
  readonly status: number;
  readonly headers: Headers;
  readonly hasBody: boolean;
  readonly contentType: string | undefined;
}

/** A reply as it is kept with its dedupe key: a line of JSON, then the body. */
export function packReply({ status, headers, body }: EncodedReply): Uint8Array {
  const head: Head = { status, headers, hasBody: body !== undefined, contentType: body?.contentType };
  return Buffer.concat([Buffer.from(`${JSON.stringify(head)}\n`), body?.data ?? new Uint8Array()]);
}

/** A message that asked for no answer leaves its key with none. */
export function unpackReply(packed: Uint8Array): EncodedReply {
  if (packed.length === 0) return noReply;
  const bytes = Buffer.from(packed.buffer, packed.byteOffset, packed.length);
  const end = bytes.indexOf('\n');
  const { status, headers, hasBody, contentType } = JSON.parse(bytes.toString('utf8', 0, end)) as Head;
  return { status, headers, body: hasBody ? new Bytes(bytes.subarray(end + 1), contentType) : undefined };
}
