import { diffLines } from 'diff';
import { compareNumbers } from '../../language/values/numbers.ts';
import { fieldOf, objectOf } from '../../language/values/objects.ts';
import { Bytes, isList, isNumber, isObject, type Value } from '../../language/values/value.ts';

/** Keys and list positions, from the outside in. */
export type Path = readonly (string | number)[];

const linesOfContext = 3;

/** Where two values first differ. Numbers compare by value, and never equal text. Bytes equal the text that they spell. */
export function firstDifference(expected: Value, actual: Value): Path | undefined {
  if (isNumber(expected) && isNumber(actual)) return compareNumbers(expected, actual) === 0 ? undefined : [];
  if (actual instanceof Bytes) return expected === actual.data.toString() ? undefined : [];
  if (isList(expected) && isList(actual)) {
    if (expected.length !== actual.length) return [];
    return firstInside(expected.map((item, index) => [index, item, actual[index]]));
  }
  if (!isObject(expected) || !isObject(actual)) return expected === actual ? undefined : [];
  const keys = [...new Set([...Object.keys(expected), ...Object.keys(actual)])];
  const own = (object: typeof actual, key: string) => (Object.hasOwn(object, key) ? object[key] : undefined);
  return firstInside(keys.map((key) => [key, own(expected, key), own(actual, key)]));
}

function firstInside(parts: readonly [string | number, Value | undefined, Value | undefined][]): Path | undefined {
  for (const [key, expected, actual] of parts) {
    const path = expected === undefined || actual === undefined ? [] : firstDifference(expected, actual);
    if (path) return [key, ...path];
  }
  return undefined;
}

/** Just the fields of `actual` that `expected` names, at any depth. One that is missing is null. */
export function namedParts(expected: Value, actual: Value): Value {
  if (isList(expected) && isList(actual)) return actual.map((item, index) => namedParts(expected[index] ?? null, item));
  if (!isObject(expected) || !isObject(actual)) return actual;
  return objectOf(Object.entries(expected).map(([key, part]) => [key, namedParts(part, fieldOf(actual, key))]));
}

/** `actual`, written as `expected` is wherever the two agree, so that a diff shows only what matters. */
export function aligned(expected: Value | undefined, actual: Value): Value {
  if (expected !== undefined && !firstDifference(expected, actual)) return expected;
  if (actual instanceof Bytes) return actual.data.toString();
  if (isList(actual)) return actual.map((item, index) => aligned(isList(expected) ? expected[index] : undefined, item));
  if (!isObject(actual) || !isObject(expected)) return actual;
  const keys = new Set([...Object.keys(expected).filter((key) => Object.hasOwn(actual, key)), ...Object.keys(actual)]);
  return objectOf([...keys].map((key) => [key, aligned(fieldOf(expected, key), fieldOf(actual, key))]));
}

/** Lines that start with `-` for what was expected, `+` for what came, or a blank for both. */
export function diffOf(expected: string, actual: string): string[] {
  const changes = diffLines(`${expected}\n`, `${actual}\n`, { maxEditLength: 1000 }) ?? [
    { value: `${expected}\n`, removed: true, added: false },
    { value: `${actual}\n`, removed: false, added: true },
  ];
  return changes.flatMap(({ value, added, removed }) => {
    const lines = value.slice(0, -1).split('\n');
    if (added || removed) return lines.map((line) => `${added ? '+' : '-'} ${line}`);
    const isLong = lines.length > 2 * linesOfContext + 1;
    const shown = isLong ? [...lines.slice(0, linesOfContext), '…', ...lines.slice(-linesOfContext)] : lines;
    return shown.map((line) => `  ${line}`);
  });
}
