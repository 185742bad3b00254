import type { Transform } from 'node:stream';
import { FormatError } from '../../language/formats/error.ts';
import { describe } from '../../language/values/error.ts';
import { messageOf } from '../engine/failure.ts';

/** A body, or one item of a streamed body, is larger than allowed. */
export class TooLarge extends FormatError {
  constructor(what: string, maxSize: number) {
    super(`${what} is larger than \`maxBodySize\`, which is ${maxSize} bytes`);
  }
}

export function isCompressed(contentEncoding: string | undefined): contentEncoding is string {
  // Some senders put their charset here.
  return contentEncoding !== undefined && !/^(?:identity|utf-?8|)$/i.test(contentEncoding);
}

/** Undoes a `Content-Encoding` as the bytes are asked for, so that no more is inflated than is read. */
export async function* inflating(
  pieces: AsyncIterable<Buffer> | Iterable<Buffer>,
  contentEncoding: string,
): AsyncGenerator<Buffer> {
  const { pipeline } = await import('node:stream');
  const inflater = await inflaterFor(contentEncoding.toLowerCase());
  try {
    // An error reaches the reader through the inflater, which `pipeline` destroys with it.
    yield* pipeline(pieces, inflater, () => {});
  } catch (error) {
    if (!/^Z_|^ERR__ERROR/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
    throw new FormatError(`The body is not valid ${contentEncoding}: ${messageOf(error)}`);
  }
}

/** Undoes a `Content-Encoding`, and stops as soon as the result passes `maxSize`. */
export function inflate(data: Buffer, contentEncoding: string, maxSize: number): Promise<Buffer> {
  return gather(data.length > 0 ? inflating([data], contentEncoding) : [], maxSize, 'Once inflated, the body');
}

export async function gather(
  pieces: AsyncIterable<Buffer> | Iterable<Buffer>,
  maxSize: number,
  what = 'The body',
): Promise<Buffer> {
  const gathered: Buffer[] = [];
  let size = 0;
  for await (const piece of pieces) {
    if ((size += piece.length) > maxSize) throw new TooLarge(what, maxSize);
    gathered.push(piece);
  }
  return joined(gathered);
}

async function inflaterFor(encoding: string): Promise<Transform> {
  const zlib = await import('node:zlib');
  const options = { chunkSize: 64 * 1024 };
  if (encoding === 'gzip' || encoding === 'x-gzip' || encoding === 'deflate') return zlib.createUnzip(options);
  if (encoding === 'br') return zlib.createBrotliDecompress(options);
  throw new FormatError(`The Content-Encoding must be gzip, deflate or br, but it is ${describe(encoding)}`);
}

export function joined(pieces: readonly Buffer[]): Buffer {
  const [first] = pieces;
  return first && pieces.length === 1 ? first : Buffer.concat(pieces);
}
