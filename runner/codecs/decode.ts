import { Bytes, type Value } from '../../language/values/value.ts';
import { andThen, type MaybePromise } from '../engine/maybe-promise.ts';
import { charsetNamed, declaredEncoding } from './charset.ts';
import { mediaTypeOf } from './media-type.ts';
import type { CodecOptions } from './options.ts';
import { codecs, loadMultipart } from './registry.ts';

/** Reads a body by its content type. Empty is null, and an unknown or missing type stays bytes. Throws `FormatError`. */
export function decodeBody(bytes: Bytes, options: CodecOptions): MaybePromise<Value> {
  const { data } = bytes;
  if (data.length === 0) return null;
  const media = mediaTypeOf(options.contentType ?? bytes.contentType);
  if (media.format === 'bytes') return options.contentType ? new Bytes(data, options.contentType) : bytes;
  // Only the sender knows its boundary, and its charset unless the flow names one.
  if (media.format === 'multipart') return andThen(loadMultipart(), ({ readMultipart }) => readMultipart(bytes));
  const charsetName =
    charsetNameOf(bytes.contentType, options) ?? (media.format === 'xml' ? declaredEncoding(data) : undefined);
  return andThen(codecs[media.format](), (codec) =>
    andThen(charsetNamed(charsetName), (charset) => codec.read(data, { media, charset, options })),
  );
}

export function charsetNameOf(contentType: string | undefined, options: CodecOptions): string | undefined {
  return mediaTypeOf(options.contentType ?? contentType).charset ?? mediaTypeOf(contentType).charset;
}
