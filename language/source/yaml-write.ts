import { isList, isObject, toText, Bytes, type Value } from '../values/value.ts';
import { hasLeadingZero, plainValue, quoted } from './plain-scalar.ts';

export interface Indentation {
  /** Spaces for each level. */
  readonly unit: number;
  /** Whether a list's dashes stand right under its key. */
  readonly flushLists: boolean;
}

/** A value in both of YAML's styles, ready to be put at any indentation. */
export interface Written {
  /** On one line, as it stands inside brackets. */
  readonly flow: () => string;
  /** What follows the colon or dash. A block map or list has none. */
  readonly head?: string;
  /** The lines below. */
  readonly body: readonly string[];
  readonly isList?: boolean;
}

export const usualIndentation: Indentation = { unit: 2, flushLists: false };

const unsafePlain =
  /^[\s\-?:,[\]{}#&*!|>'"%@`]|^\.\.\.|^<<$|[\s:]$|:\s|\s#|[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/u;
const unsafeLiteral =
  /^\s|\n\n$|(?:^|\n)[ \t]+(?:\n|$)|[ \t]\n?$|(?![\n\t])[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/u;

/** A whole file that reads back as this value. */
export function toYaml(value: Value): string {
  const { head, body } = write(value, usualIndentation);
  return [...(head === undefined ? body : [head, ...indented(body, 2)]), ''].join('\n');
}

export function write(value: Value, indentation: Indentation): Written {
  const flow = () => inline(value, true);
  if (isList(value) && !isShortList(value)) {
    return { flow, isList: true, body: value.flatMap((item) => itemLines(write(item, indentation))) };
  }
  if (isObject(value) && Object.keys(value).length > 0) {
    const entries = Object.entries(value);
    return { flow, body: entries.flatMap(([name, field]) => entryLines(name, write(field, indentation), indentation)) };
  }
  if (typeof value === 'string' && value.includes('\n') && !unsafeLiteral.test(value)) {
    return { flow, head: value.endsWith('\n') ? '|' : '|-', body: value.replace(/\n$/, '').split('\n') };
  }
  return { flow, head: inline(value, false), body: [] };
}

export function entryLines(name: string, value: Written, indentation: Indentation): string[] {
  const head = value.head === undefined ? '' : ` ${value.head}`;
  return [`${keyText(name, false)}:${head}`, ...indented(value.body, depthUnderKey(value, indentation))];
}

export function depthUnderKey(value: Written, { unit, flushLists }: Indentation): number {
  return value.isList && flushLists ? 0 : unit;
}

export function itemLines({ head, body }: Written): string[] {
  const [first, ...rest] = head === undefined ? body : [head, ...body];
  return [`- ${first}`, ...indented(rest, 2)];
}

export function indented(lines: readonly string[], spaces: number): string[] {
  return lines.map((line) => (line === '' ? line : ' '.repeat(spaces) + line));
}

export function keyText(name: string, inFlow: boolean): string {
  return name.includes('${') ? quoted(name) : inline(name, inFlow);
}

function inline(value: Value, inFlow: boolean): string {
  if (isList(value)) return `[${value.map((item) => inline(item, true)).join(', ')}]`;
  if (isObject(value)) {
    const entries = Object.entries(value).map(([name, field]) => `${keyText(name, true)}: ${inline(field, true)}`);
    return entries.length === 0 ? '{}' : `{ ${entries.join(', ')} }`;
  }
  if (typeof value !== 'string' && !(value instanceof Bytes)) return String(value);
  const text = toText(value);
  return isPlain(text, inFlow) ? text : quoted(text);
}

function isPlain(text: string, inFlow: boolean): boolean {
  if (unsafePlain.test(text) || (inFlow && /[,[\]{}(]/.test(text))) return false;
  return plainValue(text) === text && !hasLeadingZero(text);
}

function isShortList(items: readonly Value[]): boolean {
  const isShort = (item: Value) => !isList(item) && !isObject(item) && /^[\w.-]{1,16}$/.test(inline(item, true));
  return items.length <= 6 && items.every(isShort);
}
