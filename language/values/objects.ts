import { isList, isObject, type Value, type ValueList, type ValueObject } from './value.ts';

const caselessMark = Symbol('caseless');

/** Whether JavaScript may treat the key specially: it sorts integer keys first, and `__proto__` is a setter. */
export function isAwkwardKey(key: string): boolean {
  const first = key.charCodeAt(0);
  return (first >= 48 && first <= 57) || key === '__proto__';
}

/** An object that keeps the order of its entries, whatever their keys. Build every object from users' keys with it. */
export function objectOf(entries: readonly (readonly [string, Value])[]): ValueObject {
  const object: ValueObject = Object.fromEntries(entries);
  if (!entries.some(([key]) => isAwkwardKey(key))) return object;
  const order = [...new Set(entries.map(([key]) => key))];
  return Object.keys(object).every((key, index) => key === order[index])
    ? object
    : new Proxy(object, { ownKeys: () => order });
}

/** Marks an object with lower-case keys, such as headers, as one whose fields may be read in any letter case. */
export function caseless(lowerCased: ValueObject): ValueObject {
  return Object.defineProperty({ ...lowerCased }, caselessMark, { value: true });
}

/** A field of an object, or null. Nothing inherited is ever visible. */
export function fieldOf(value: Value, key: string): Value {
  if (!isObject(value)) return null;
  if (Object.hasOwn(value, key)) return value[key] ?? null;
  if (!(caselessMark in value)) return null;
  const lower = key.toLowerCase();
  return Object.hasOwn(value, lower) ? (value[lower] ?? null) : null;
}

/** None, one and many as one shape: null gives `[]`, and a lone value a list of one. */
export function asList(value: Value): ValueList {
  if (value === null) return [];
  return isList(value) ? value : [value];
}
