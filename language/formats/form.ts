import { describe } from '../values/error.ts';
import { asList, objectOf } from '../values/objects.ts';
import { isObject, toText, type Value, type ValueObject } from '../values/value.ts';
import { FormatError } from './error.ts';

/** Reads `application/x-www-form-urlencoded` text, or a query string. */
export function parseForm(text: string): ValueObject {
  return groupRepeated(new URLSearchParams(text));
}

/** An object in which a name that comes more than once has a list. */
export function groupRepeated(fields: Iterable<readonly [string, Value]>): ValueObject {
  const groups = new Map<string, Value[]>();
  for (const [name, value] of fields) {
    const group = groups.get(name);
    if (group) group.push(value);
    else groups.set(name, [value]);
  }
  return objectOf(Array.from(groups, ([name, values]) => [name, values.length > 1 ? values : (values[0] ?? null)]));
}

/** A list repeats its name, and null is left out. */
export function writeForm(value: Value): string {
  if (!isObject(value)) throw new FormatError(`A form is written from an object, but this is ${describe(value)}`);
  const form = new URLSearchParams();
  for (const [name, field] of Object.entries(value)) {
    for (const item of asList(field)) if (item !== null) form.append(name, toText(item));
  }
  return form.toString();
}

/** Percent-encodes all but letters, digits and `-._~`, as UTF-8. */
export function percentEncode(text: string): string {
  return encodeURIComponent(text.toWellFormed()).replace(
    /[!'()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}
