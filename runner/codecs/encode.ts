import { isAscii } from 'node:buffer';
import { FormatError } from '../../language/formats/error.ts';
import { describe } from '../../language/values/error.ts';
import { Bytes, type Value } from '../../language/values/value.ts';
import { andThen, type MaybePromise } from '../engine/maybe-promise.ts';
import { charsetNamed, type Charset } from './charset.ts';
import { mediaTypeOf } from './media-type.ts';
import type { CodecOptions } from './options.ts';
import { codecs, loadMultipart } from './registry.ts';

export const noBytes = new Bytes(Buffer.alloc(0));

/**
 * Writes a body. The bytes carry the content type to send; null gives none of either.
 * Text and bytes are taken to be in that format already. Throws `FormatError`.
 */
export function encodeBody(body: Value, options: CodecOptions): MaybePromise<Bytes> {
  if (body === null) return noBytes;
  if (body instanceof Bytes) return relabelled(body, options.contentType);
  const contentType = options.contentType ?? (typeof body === 'string' ? plainText : 'application/json');
  const media = mediaTypeOf(contentType);
  const toBytes = (text: string, charset: Charset) => {
    const data = charset.encode(text);
    // Without a charset, many receivers read `text/*` as Latin-1.
    const needsCharset = !media.charset && media.type.startsWith('text/') && !isAscii(data);
    return new Bytes(data, needsCharset ? `${contentType}; charset=utf-8` : contentType);
  };
  if (typeof body === 'string') return andThen(charsetNamed(media.charset), (charset) => toBytes(body, charset));
  if (media.format === 'multipart') return andThen(loadMultipart(), ({ writeMultipart }) => writeMultipart(body));
  if (media.format === 'bytes') {
    throw new FormatError(`A body of type ${media.type} must be bytes or text, but it is ${describe(body)}`);
  }
  return andThen(codecs[media.format](), (codec) =>
    andThen(charsetNamed(media.charset), (charset) => toBytes(codec.write(body, { media, charset, options }), charset)),
  );
}

const plainText = 'text/plain; charset=utf-8';

function relabelled(bytes: Bytes, contentType: string | undefined): Bytes {
  // The same bare type must not strip the boundary or charset that the bytes need.
  if (contentType === undefined || contentType === mediaTypeOf(bytes.contentType).type) return bytes;
  return new Bytes(bytes.data, contentType);
}
