import type { DecodeOptions, DecoderStream } from 'iconv-lite';
import { FormatError } from '../../language/formats/error.ts';
import { describe } from '../../language/values/error.ts';
import { andThen, type MaybePromise } from '../engine/maybe-promise.ts';
import { lazy } from './lazy.ts';

/** Turns bytes into text and back. What does not fit is an error, never a replacement character. */
export interface Charset {
  readonly name: string;
  decode(data: Uint8Array): string;
  /** For bytes that come in pieces. A call without a piece ends them. */
  decoder(): (piece?: Uint8Array) => string;
  encode(text: string): Buffer;
}

const strictUtf8 = () => new TextDecoder('utf-8', { fatal: true });
const wholeUtf8 = strictUtf8();

export const utf8: Charset = {
  name: 'UTF-8',
  decode: explained('UTF-8', (data: Uint8Array) => wholeUtf8.decode(data)),
  decoder() {
    const decoder = strictUtf8();
    return explained('UTF-8', (piece?: Uint8Array) => decoder.decode(piece, { stream: piece !== undefined }));
  },
  encode: (text) => Buffer.from(text),
};

const loadIconv = lazy(async () => (await import('iconv-lite')).default);

export function charsetNamed(name: string | undefined): MaybePromise<Charset> {
  if (name === undefined || /^utf-?8$/i.test(name)) return utf8;
  return andThen(loadIconv(), (iconv): Charset => {
    if (!iconv.encodingExists(name)) throw new FormatError(`The charset is unknown: it is ${describe(name)}`);
    const invalidCharHandler = (character: string): never => {
      const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
      throw new FormatError(`The charset ${name} cannot hold the character U+${code}`);
    };
    return {
      name,
      decode: explained(name, (data: Uint8Array) => iconv.decode(data, name, decoding(data))),
      decoder() {
        let decoder: DecoderStream | undefined;
        return explained(name, (piece?: Uint8Array) =>
          piece ? (decoder ??= iconv.getDecoder(name, decoding(piece))).write(piece) : (decoder?.end() ?? ''),
        );
      },
      encode: (text) => iconv.encode(text, name, { invalidCharHandler }) as Buffer,
    };
  });
}

/** An XML document names its own encoding: in its declaration, or for UTF-16 with a byte order mark. */
export function declaredEncoding(data: Buffer): string | undefined {
  const [, mark, name] =
    /^(\xFF\xFE|\xFE\xFF)|^<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)/.exec(data.toString('latin1', 0, 100)) ?? [];
  return mark ? 'utf-16' : name;
}

/** Plain `utf-16` says its byte order in its first bytes, which the library does not look at. */
function decoding(start: Uint8Array): DecodeOptions {
  return { fatal: true, defaultEncoding: start[0] === 0xfe ? 'utf-16be' : undefined };
}

function explained<Input>(name: string, decode: (data: Input) => string): (data?: Input) => string {
  return (data) => {
    try {
      return decode(data as Input);
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      const remedy = 'name its charset in the content type, as in `; charset=windows-1252` or `; charset=utf-16`';
      throw new FormatError(`The body is not valid ${name}: ${remedy}`);
    }
  };
}
