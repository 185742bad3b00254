import type { IncomingMessage, ServerResponse } from 'node:http';
import { FormatError } from '../../../language/formats/error.ts';
import { limits } from '../../../language/limits.ts';
import { Bytes } from '../../../language/values/value.ts';
import { inflate, inflating, isCompressed, joined, TooLarge } from '../../codecs/inflate.ts';
import type { MaybePromise } from '../../engine/maybe-promise.ts';
import { Refusal } from '../../http/refusal.ts';

const patience = limits.requestBodyTime.value;

const cutShort = () => new FormatError('The connection closed before the whole body had come');
const tooSlow = () => new Refusal(408, 'INVALID_REQUEST', 'The body took too long to arrive.');

/** The whole body, inflated. One that says that it is too large is refused before any of it is read. */
export function readBody(request: IncomingMessage, response: ServerResponse, maxSize: number): MaybePromise<Bytes> {
  const { headers } = request;
  const contentType = headers['content-type'];
  const length = Number(headers['content-length'] ?? 0);
  if (length === 0 && headers['transfer-encoding'] === undefined) return new Bytes(Buffer.alloc(0), contentType);
  if (length > maxSize) throw new TooLarge('The body', maxSize);
  if (request.destroyed) throw cutShort();
  invite(request, response);
  return new Promise((resolve, reject) => {
    const pieces: Buffer[] = [];
    let size = 0;
    const fail = (error: Error) => {
      clearTimeout(timer);
      request.removeAllListeners('data').removeAllListeners('end');
      reject(error);
    };
    // Unless it is unreferenced, Node builds and drops a list of timers for each request.
    const timer = setTimeout(() => fail(tooSlow()), patience).unref();
    request.on('error', () => fail(cutShort()));
    request.on('data', (piece: Buffer) => {
      if ((size += piece.length) > maxSize) fail(new TooLarge('The body', maxSize));
      else pieces.push(piece);
    });
    request.on('end', () => {
      clearTimeout(timer);
      const data = joined(pieces.splice(0));
      const encoding = headers['content-encoding'];
      if (!isCompressed(encoding)) resolve(new Bytes(data, contentType));
      else resolve(inflate(data, encoding, maxSize).then((inflated) => new Bytes(inflated, contentType)));
    });
  });
}

/** The body, inflated, with nothing read ahead of what is asked for. */
export function streamBody(request: IncomingMessage, response: ServerResponse): AsyncIterable<Buffer> {
  const encoding = request.headers['content-encoding'];
  const pieces = arriving(request, response);
  return isCompressed(encoding) ? inflating(pieces, encoding) : pieces;
}

async function* arriving(request: IncomingMessage, response: ServerResponse): AsyncGenerator<Buffer> {
  invite(request, response);
  // The connection must outlive a reader that stops early, to carry the response.
  const pieces = request.iterator({ destroyOnReturn: false });
  try {
    for (;;) {
      const timer = setTimeout(() => request.destroy(), patience);
      const next = await pieces.next().finally(() => clearTimeout(timer));
      if (next.done) return;
      yield next.value as Buffer;
    }
  } catch {
    throw cutShort();
  } finally {
    await pieces.return?.();
  }
}

/** A caller that asks first sends its body only now, once it has passed every check. */
function invite(request: IncomingMessage, response: ServerResponse): void {
  if (request.headers.expect !== undefined && !response.headersSent) response.writeContinue();
}

/** Closing at once would reset the connection, and a caller that is still sending would never see the response. */
export function discardRest(request: IncomingMessage): void {
  request.resume();
  if (request.complete) return;
  const timer = setTimeout(() => request.complete || request.destroy(), 5_000).unref();
  request.on('close', () => clearTimeout(timer));
}
