import { compare, equals } from '../values/equality.ts';
import { describe, ValueError } from '../values/error.ts';
import { add, approximate, asNumber, divide, multiply, remainder, subtract } from '../values/numbers.ts';
import { fieldOf } from '../values/objects.ts';
import { isList, isNumber, isObject, type Numeric, type Value } from '../values/value.ts';
import type { BinaryOperator } from './syntax.ts';

type Operator = (left: Value, right: Value) => Value;

export function notANumber(operator: string, found: string): string {
  const joins = operator === '+' && found.includes('text') ? ' To join text, write `concat(a, b)`.' : '';
  const fallback = found === 'null' ? ' To count a missing value as zero, write `(x ?? 0)`.' : '';
  return `\`${operator}\` takes numbers, but got ${found}.${joins}${fallback}`;
}

export function notACondition(found: string): string {
  return `A condition must be true or false, but this is ${found}. Compare it, as in \`x != null\`, or use \`??\` for a fallback.`;
}

export function notAList(found: string): string {
  return `\`in\` takes a list on its right, but got ${found}. Use \`contains(text, part)\` for text, or \`keys(x)\` for an object.`;
}

export function numberFor(operator: string, value: Value): Numeric {
  const number = asNumber(value);
  if (number === undefined) throw new ValueError(notANumber(operator, describe(value)));
  return number;
}

/** True or false as it is, and null as false. */
export function truthOf(value: Value): boolean {
  if (typeof value === 'boolean') return value;
  if (value === null) return false;
  throw new ValueError(notACondition(describe(value)));
}

/** Negative, zero or positive. Throws when the two values have no order. */
export function orderOf(left: Value, right: Value): number {
  const order = compare(left, right);
  if (order === undefined) throw new ValueError(`There is no order between ${describe(left)} and ${describe(right)}.`);
  return order;
}

/** `value.key` and `value[key]`. */
export function memberOf(value: Value, key: Value): Value {
  if (isList(value)) {
    if (key === 'length') return value.length;
    const index = asNumber(key);
    return index === undefined ? null : (value[approximate(index)] ?? null);
  }
  if (typeof value === 'string') return key === 'length' ? characterCount(value) : null;
  return key === null || !isObject(value) ? null : fieldOf(value, keyText(key));
}

export function characterCount(text: string): number {
  let count = text.length;
  for (const _ of text.matchAll(/[\u{10000}-\u{10ffff}]/gu)) count--;
  return count;
}

/** A value as the key of an object. */
export function keyText(key: Value): string {
  if (typeof key === 'string') return key;
  if (isNumber(key) || typeof key === 'boolean') return String(key);
  throw new ValueError(`A key must be text or a number, but this is ${describe(key)}.`);
}

function arithmetic(operator: string, compute: (a: Numeric, b: Numeric) => Numeric): Operator {
  return (left, right) => compute(numberFor(operator, left), numberFor(operator, right));
}

function ordering(holds: (order: number) => boolean): Operator {
  return (left, right) => left !== null && right !== null && holds(orderOf(left, right));
}

/** The operators that always evaluate both sides. */
export const operators: Record<Exclude<BinaryOperator, '&&' | '||' | '??'>, Operator> = {
  '+': arithmetic('+', add),
  '-': arithmetic('-', subtract),
  '*': arithmetic('*', multiply),
  '/': arithmetic('/', divide),
  '%': arithmetic('%', remainder),
  '<': ordering((order) => order < 0),
  '<=': ordering((order) => order <= 0),
  '>': ordering((order) => order > 0),
  '>=': ordering((order) => order >= 0),
  '==': equals,
  '!=': (left, right) => !equals(left, right),
  in(item, list) {
    if (isList(list)) return list.some((candidate) => equals(item, candidate));
    if (list === null) return false;
    throw new ValueError(notAList(describe(list)));
  },
};
