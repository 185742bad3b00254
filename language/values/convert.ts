import { isIsoDate } from './iso-date.ts';
import { approximate, asNumber, isInteger } from './numbers.ts';
import { asList, fieldOf } from './objects.ts';
import { isNumber, isObject, type Numeric, type Value } from './value.ts';

export type ParamType = 'text' | 'integer' | 'number' | 'boolean' | 'date' | 'list' | 'object' | 'any';

/**
 * The value as that type, or undefined if something would be lost.
 * Null stays null, except that as a `list` it is `[]`.
 */
export function convert(value: Value, type: ParamType): Value | undefined {
  if (type === 'list') return asList(value);
  if (value === null || type === 'any') return value;
  if (type === 'object') return isObject(value) ? value : undefined;
  const scalar = elementText(value);
  switch (type) {
    case 'text':
      if (typeof scalar === 'string') return scalar;
      return isNumber(scalar) || typeof scalar === 'boolean' ? String(scalar) : undefined;
    case 'number':
      return toNumber(scalar);
    case 'integer':
      return toInteger(toNumber(scalar));
    case 'boolean':
      if (typeof scalar === 'boolean') return scalar;
      return scalar === 'true' || scalar === 'false' ? scalar === 'true' : undefined;
    case 'date':
      return typeof scalar === 'string' && isIsoDate(scalar) ? scalar : undefined;
  }
}

/** The text of an XML element that has attributes but no children. Any other value is left as it is. */
function elementText(value: Value): Value {
  if (!isObject(value) || !Object.hasOwn(value, '#text')) return value;
  return Object.keys(value).every((key) => key === '#text' || key.startsWith('@')) ? fieldOf(value, '#text') : value;
}

function toNumber(value: Value): Numeric | undefined {
  // "007" is more likely a code than a quantity, and its zeros would be lost.
  return typeof value === 'string' && /^[+-]?0\d/.test(value) ? undefined : asNumber(value);
}

function toInteger(number: Numeric | undefined): Numeric | undefined {
  if (number === undefined || !isInteger(number)) return undefined;
  const plain = approximate(number);
  return Number.isSafeInteger(plain) ? plain + 0 : number;
}
