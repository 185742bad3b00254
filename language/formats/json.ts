import { limits } from '../limits.ts';
import { isAwkwardKey, objectOf } from '../values/objects.ts';
import { numberSpelled, printsAsSpelled, type Value } from '../values/value.ts';
import { FormatError } from './error.ts';

const maxDepth = limits.dataDepth.value;

const quote = 0x22;
const backslash = 0x5c;
const comma = 0x2c;
const colon = 0x3a;
const minus = 0x2d;
const openList = 0x5b;
const closeList = 0x5d;
const openObject = 0x7b;
const closeObject = 0x7d;

const numberPattern = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const escapePattern = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;

/** Reads JSON, keeping each number's spelling and the order of keys. Of two equal keys, the last counts. */
export function parseJson(text: string): Value {
  if (nativeLosesNothing(text)) {
    try {
      return JSON.parse(text) as Value;
    } catch {
      // The reader below names the fault and its place.
    }
  }
  return new JsonReader(text).document();
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

function isNumberPart(code: number): boolean {
  return isDigit(code) || code === 0x2e || code === minus || code === 0x2b || (code | 0x20) === 0x65;
}

/** Whether, if the text is valid, every number survives as a double, no key is reordered and the nesting is allowed. */
function nativeLosesNothing(text: string): boolean {
  let depth = 0;
  let mayBeIndex = false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote) {
      const first = text.charCodeAt(at + 1);
      mayBeIndex = isDigit(first) || first === backslash;
      at = closingQuote(text, at);
      if (at < 0) return false;
    } else if (code === colon) {
      if (mayBeIndex) return false;
    } else if (isDigit(code) || code === minus) {
      const start = at;
      while (isNumberPart(text.charCodeAt(at + 1))) at++;
      if (!printsAsSpelled(text, start, at + 1)) return false;
    } else if (code === openList || code === openObject) {
      if (++depth > maxDepth) return false;
    } else if (code === closeList || code === closeObject) {
      depth--;
    }
  }
  return true;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); ; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === backslash) before--;
    if ((at - before) % 2 === 1) return at;
  }
}

class JsonReader {
  readonly #text: string;
  #at: number;

  constructor(text: string) {
    this.#text = text;
    this.#at = text.startsWith('\uFEFF') ? 1 : 0;
  }

  document(): Value {
    const value = this.#value(0);
    this.#peek();
    if (this.#at < this.#text.length) throw this.#expected('the end');
    return value;
  }

  /** Skips white space and gives the next character's code. */
  #peek(): number {
    let code = this.#text.charCodeAt(this.#at);
    while (code === 0x20 || code === 0x0a || code === 0x0d || code === 0x09) code = this.#text.charCodeAt(++this.#at);
    return code;
  }

  #take(code: number): boolean {
    if (this.#peek() !== code) return false;
    this.#at++;
    return true;
  }

  #value(depth: number): Value {
    const code = this.#peek();
    if (code === quote) return this.#string();
    if (code === openObject || code === openList) {
      if (depth === maxDepth) throw this.#error(`The JSON is nested more than ${maxDepth} deep`);
      this.#at++;
      return code === openObject ? this.#object(depth + 1) : this.#list(depth + 1);
    }
    if (code === 0x74) return this.#word('true', true);
    if (code === 0x66) return this.#word('false', false);
    if (code === 0x6e) return this.#word('null', null);
    return this.#number();
  }

  #word(word: string, value: Value): Value {
    if (!this.#text.startsWith(word, this.#at)) throw this.#expected('a value');
    this.#at += word.length;
    return value;
  }

  #number(): Value {
    const start = (numberPattern.lastIndex = this.#at);
    if (!numberPattern.test(this.#text)) throw this.#expected('a value');
    this.#at = numberPattern.lastIndex;
    return numberSpelled(this.#text.slice(start, this.#at));
  }

  #string(): string {
    const text = this.#text;
    const start = this.#at;
    let at = start + 1;
    let escaped = false;
    for (let code = text.charCodeAt(at); code !== quote; code = text.charCodeAt(at)) {
      if (code >= 0x20 && code !== backslash) {
        at++;
        continue;
      }
      this.#at = escapePattern.lastIndex = at;
      if (code !== backslash) throw this.#expected('a closing quote');
      if (!escapePattern.test(text)) throw this.#error('The JSON is not valid: unknown escape after a backslash');
      at = escapePattern.lastIndex;
      escaped = true;
    }
    this.#at = at + 1;
    return escaped ? (JSON.parse(text.slice(start, at + 1)) as string) : text.slice(start + 1, at);
  }

  #list(depth: number): Value {
    const items: Value[] = [];
    if (this.#take(closeList)) return items;
    do items.push(this.#value(depth));
    while (this.#take(comma));
    if (!this.#take(closeList)) throw this.#expected('"," or "]"');
    return items;
  }

  #object(depth: number): Value {
    const object: Record<string, Value> = {};
    let ordered: [string, Value][] | undefined;
    if (this.#take(closeObject)) return object;
    do {
      if (this.#peek() !== quote) throw this.#expected('a key in double quotes');
      const key = this.#string();
      if (!this.#take(colon)) throw this.#expected('":"');
      const value = this.#value(depth);
      if (ordered || isAwkwardKey(key)) (ordered ??= Object.entries(object)).push([key, value]);
      else object[key] = value;
    } while (this.#take(comma));
    if (!this.#take(closeObject)) throw this.#expected('"," or "}"');
    return ordered ? objectOf(ordered) : object;
  }

  #expected(what: string): FormatError {
    const found = this.#at < this.#text.length ? JSON.stringify(this.#text[this.#at]) : 'the end';
    return this.#error(`The JSON is not valid: expected ${what}, but found ${found}`);
  }

  #error(cause: string): FormatError {
    let line = 1;
    let lineStart = 0;
    for (let at = 0; at < this.#at; at++) {
      if (this.#text.charCodeAt(at) !== 0x0a) continue;
      line++;
      lineStart = at + 1;
    }
    return new FormatError(cause, line, this.#at - lineStart + 1);
  }
}
