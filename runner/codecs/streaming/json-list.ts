import { FormatError } from '../../../language/formats/error.ts';
import type { Value } from '../../../language/values/value.ts';
import { TooLarge } from '../inflate.ts';
import { parsePart } from '../json-lines.ts';
import type { Cutter, Found } from './cutter.ts';

/** Reading that yields whenever it has used up the piece in hand. */
type Reading<T> = Generator<void, T>;

const quote = 0x22;
const backslash = 0x5c;
const comma = 0x2c;
const colon = 0x3a;

/** Finds where each item of the list under `path` starts and ends, and leaves the reading of it to `parseJson`. */
export class JsonListCutter implements Cutter {
  readonly #maxSize: number;
  readonly #found: Found;
  readonly #reading: Reading<void>;
  #piece = '';
  #at = 0;
  #ended = false;
  #count = 0;
  #depth = 0;
  #inText = false;

  constructor(path: readonly string[], maxSize: number, found: Found) {
    this.#maxSize = maxSize;
    this.#found = found;
    this.#reading = this.#document(path);
  }

  write(piece: string): void {
    // An escape at the end of one piece takes the first character of the next.
    this.#at -= this.#piece.length;
    this.#piece = piece;
    this.#reading.next();
  }

  end(): void {
    this.#ended = true;
    this.write('');
  }

  *#document(path: readonly string[]): Reading<void> {
    if ((yield* this.#peek()) === '') return;
    yield* this.#under(path);
    if ((yield* this.#peek()) !== '') throw this.#expected('the end');
  }

  *#under(path: readonly string[]): Reading<void> {
    if (path.length > 0) {
      if (yield* this.#take('{')) yield* this.#fields(path);
      else yield* this.#value('The JSON');
    } else if (yield* this.#take('[')) {
      if (yield* this.#take(']')) return;
      do this.#found(yield* this.#value(`Item ${++this.#count}`));
      while (yield* this.#take(','));
      if (!(yield* this.#take(']'))) throw this.#expected('"," or "]"');
    } else {
      const lone = yield* this.#value('The only item');
      if (lone !== null) this.#found(lone);
    }
  }

  *#fields([wanted, ...rest]: readonly string[]): Reading<void> {
    if (yield* this.#take('}')) return;
    let seen = false;
    do {
      if ((yield* this.#peek()) !== '"') throw this.#expected('a key in double quotes');
      const isWanted = (yield* this.#value('A key')) === wanted;
      if (!(yield* this.#take(':'))) throw this.#expected('":"');
      if (isWanted && seen) throw new FormatError(`The JSON has the key \`${wanted}\` twice`);
      seen ||= isWanted;
      if (isWanted) yield* this.#under(rest);
      else yield* this.#value(`A field beside \`${wanted}\``);
    } while (yield* this.#take(','));
    if (!(yield* this.#take('}'))) throw this.#expected('"," or "}"');
  }

  *#value(part: string): Reading<Value> {
    let text = '';
    for (;;) {
      const start = this.#at;
      const whole = this.#skipValue();
      text += this.#piece.slice(text === '' ? start : 0, this.#at);
      if (text.length > this.#maxSize) throw new TooLarge(`${part} of the body`, this.#maxSize);
      if (whole || (this.#ended && this.#count === 0)) return parsePart(text, part);
      // Parsing would not notice a number that is cut short.
      if (this.#ended) throw new FormatError(`The JSON ends too soon, at item ${this.#count}`);
      yield;
    }
  }

  /** Moves to the comma, colon or bracket after the value. False if the piece ends first. */
  #skipValue(): boolean {
    const piece = this.#piece;
    let depth = this.#depth;
    let inText = this.#inText;
    let at = this.#at;
    for (; at < piece.length; at++) {
      const code = piece.charCodeAt(at);
      if (inText) {
        if (code === backslash) at++;
        else if (code === quote) inText = false;
      } else if (code === quote) inText = true;
      else if (code === 0x5b || code === 0x7b) depth++;
      else if (code === 0x5d || code === 0x7d) {
        if (depth === 0) break;
        depth--;
      } else if (depth === 0 && (code === comma || code === colon)) break;
    }
    this.#depth = depth;
    this.#inText = inText;
    this.#at = at;
    return at < piece.length;
  }

  /** Skips white space and gives the next character, or nothing at the end. */
  *#peek(): Reading<string> {
    for (;;) {
      const next = this.#piece[this.#at];
      if (next === ' ' || next === '\n' || next === '\r' || next === '\t') this.#at++;
      else if (next !== undefined || this.#ended) return next ?? '';
      else yield;
    }
  }

  *#take(character: string): Reading<boolean> {
    if ((yield* this.#peek()) !== character) return false;
    this.#at++;
    return true;
  }

  #expected(what: string): FormatError {
    const next = this.#piece[this.#at];
    const place = this.#count > 0 ? `after item ${this.#count}` : 'before the first item';
    const found = next === undefined ? 'the end' : JSON.stringify(next);
    return new FormatError(`The JSON is not valid ${place}: expected ${what}, but found ${found}`);
  }
}
