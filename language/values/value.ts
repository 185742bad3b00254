/**
 * What flows compute with. Values are never changed once made, so copying a run's variables is shallow.
 * A JavaScript number stands for the decimal that `String(n)` spells; any other spelling is an `Exact`.
 */
export type Value = null | boolean | Numeric | string | Bytes | ValueList | ValueObject;
export type Numeric = number | Exact;
export type ValueList = readonly Value[];
export interface ValueObject {
  readonly [key: string]: Value;
}

export type ValueType = 'null' | 'boolean' | 'number' | 'text' | 'bytes' | 'list' | 'object';

const { rawJSON } = JSON as unknown as { rawJSON(text: string): unknown };

/** A number whose digits or spelling a JavaScript number would lose, such as `9007199254740993` or `10.50`. */
export class Exact {
  /** Always a valid JSON number. */
  readonly spelling: string;

  constructor(spelling: string) {
    this.spelling = spelling;
  }

  toString(): string {
    return this.spelling;
  }

  toJSON(): unknown {
    return rawJSON(this.spelling);
  }
}

/** Bytes remember the content type that they came with, so that they can be sent on as they are. */
export class Bytes {
  readonly data: Buffer;
  readonly contentType: string | undefined;

  constructor(data: Buffer, contentType?: string) {
    this.data = data;
    this.contentType = contentType;
  }

  toJSON(): string {
    return this.data.toString('base64');
  }
}

/** The number that a valid JSON number spells, keeping that spelling. */
export function numberSpelled(spelling: string): Numeric {
  return printsAsSpelled(spelling, 0, spelling.length) ? Number(spelling) : new Exact(spelling);
}

const zero = 0x30;
const nine = 0x39;
const point = 0x2e;
const minus = 0x2d;

/** Whether JavaScript prints the valid JSON number in this part of a text just as it is spelled. */
export function printsAsSpelled(text: string, start: number, end: number): boolean {
  // Printing is slow, and a double holds any 15 digits. Below 1 there are `-0` and exponents to think of.
  const first = text.charCodeAt(start) === minus ? start + 1 : start;
  if (end - first <= 15 && text.charCodeAt(first) !== zero) {
    let at = first;
    let hasPoint = false;
    for (; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code === point) hasPoint = true;
      else if (code < zero || code > nine) break;
    }
    if (at === end) return !hasPoint || text.charCodeAt(end - 1) !== zero;
  }
  const spelling = text.slice(start, end);
  return String(Number(spelling)) === spelling;
}

export function isNumber(value: Value | undefined): value is Numeric {
  return typeof value === 'number' || value instanceof Exact;
}

export function isList(value: Value | undefined): value is ValueList {
  return Array.isArray(value);
}

export function isObject(value: Value | undefined): value is ValueObject {
  return typeof value === 'object' && value !== null && !isList(value) && !isNumber(value) && !(value instanceof Bytes);
}

export function typeOf(value: Value): ValueType {
  if (value === null) return 'null';
  if (typeof value === 'string') return 'text';
  if (typeof value === 'boolean') return 'boolean';
  if (isNumber(value)) return 'number';
  if (isList(value)) return 'list';
  return value instanceof Bytes ? 'bytes' : 'object';
}

/** A value as it appears inside text: null is empty, bytes are base64, and a list or object is JSON. */
export function toText(value: Value): string {
  if (typeof value === 'string') return value;
  if (value === null) return '';
  if (value instanceof Bytes) return value.toJSON();
  return typeof value === 'object' && !(value instanceof Exact) ? JSON.stringify(value) : String(value);
}
