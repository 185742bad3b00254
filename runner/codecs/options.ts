import type { incomingFields } from '../../language/flow/common.ts';
import type { Settings } from '../../language/flow/shape.ts';
import type { Value } from '../../language/values/value.ts';
import type { MaybePromise } from '../engine/maybe-promise.ts';
import type { Charset } from './charset.ts';
import type { MediaType } from './media-type.ts';

/** `contentType`, `csv` and `xml`, as the model holds them. */
export type CodecOptions = Settings<typeof incomingFields>;

/** What a codec knows of the body in hand. */
export interface CodecContext {
  readonly media: MediaType;
  readonly charset: Charset;
  readonly options: CodecOptions;
}

/** A format that is written as text. */
export interface Codec {
  read(data: Buffer, context: CodecContext): MaybePromise<Value>;
  write(value: Value, context: CodecContext): string;
}
