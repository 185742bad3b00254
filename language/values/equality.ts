import { asNumber, canonicalSpelling, compareNumbers } from './numbers.ts';
import { Bytes, isList, isNumber, isObject, type Value } from './value.ts';

/** `==`. Numbers compare by value, also with text that spells one; lists and objects compare by content. */
export function equals(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (isNumber(a) || isNumber(b)) return compareAsNumbers(a, b) === 0;
  if (typeof a !== 'object' || typeof b !== 'object') return false;
  if (isList(a)) return isList(b) && a.length === b.length && a.every((item, index) => equals(item, b[index] ?? null));
  if (a instanceof Bytes) return b instanceof Bytes && a.data.equals(b.data);
  if (!isObject(a) || !isObject(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && equals(a[key] ?? null, b[key] ?? null))
  );
}

/** Text that is the same for values of the same type and content, whatever their numbers' spelling or keys' order. */
export function identityOf(value: Value): string {
  if (isNumber(value)) return canonicalSpelling(value);
  if (isList(value)) return `[${value.map(identityOf).join()}]`;
  if (!isObject(value)) return `${value instanceof Bytes ? 'bytes' : ''}${JSON.stringify(value)}`;
  return `{${Object.keys(value)
    .sort()
    .map((key) => JSON.stringify(key) + identityOf(value[key] ?? null))
    .join()}}`;
}

/** The order behind `<` and `>`: negative, zero or positive, or undefined when the two values have none. */
export function compare(a: Value, b: Value): number | undefined {
  const byValue = compareAsNumbers(a, b);
  if (byValue !== undefined || typeof a !== 'string' || typeof b !== 'string') return byValue;
  return a < b ? -1 : Number(a > b);
}

function compareAsNumbers(a: Value, b: Value): number | undefined {
  const x = asNumber(a);
  if (x === undefined) return undefined;
  const y = asNumber(b);
  return y === undefined ? undefined : compareNumbers(x, y);
}
