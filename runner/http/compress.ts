import { promisify } from 'node:util';
import type { MaybePromise } from '../engine/maybe-promise.ts';
import type { Headers } from '../engine/outgoing.ts';
import { sameName } from './headers.ts';

/** A flow that sets `Content-Encoding: gzip` gets its body compressed, unless it is so already. */
export function compressed(data: Buffer, headers: Headers): MaybePromise<Buffer> {
  for (const name in headers) {
    if (sameName(name, 'Content-Encoding') && sameName(String(headers[name]), 'gzip')) {
      const isGzip = data[0] === 0x1f && data[1] === 0x8b;
      return isGzip ? data : import('node:zlib').then(({ gzip }) => promisify(gzip)(data));
    }
  }
  return data;
}
