import { memberOf, operators } from '../expression/operators.ts';
import { ValueError } from '../values/error.ts';
import { isList, toText, type Value } from '../values/value.ts';
import type { Field, PropertiesFile } from './diagram.ts';
import { parseTemplate, type Expression, type Template } from './expression.ts';

export interface Scope {
  readonly properties: PropertiesFile | undefined;
  /** Undefined if the variable has no value, which is not the same as null. */
  readonly variable?: (name: string) => Value | undefined;
}

type Operands = (index: number) => Value;
type Implementation = (operand: Operands, count: number, scope: Scope) => Value;

const isTrue = (value: Value) => value === true || (typeof value === 'string' && value.toLowerCase() === 'true');

/** Operands are evaluated only when asked for. */
const implementations = new Map<string, Implementation>([
  ...Object.entries(operators).map(([sign, apply]): [string, Implementation] => [sign, (at) => apply(at(0), at(1))]),
  ['-', (at, count) => (count === 1 ? operators['-'](0, at(0)) : operators['-'](at(0), at(1)))],
  ['.', (at) => memberOf(at(0), at(1))],
  ['?', (at) => at(isTrue(at(0)) ? 1 : 2)],
  ['!', (at) => !isTrue(at(0))],
  ['&&', (at) => isTrue(at(0)) && isTrue(at(1))],
  ['||', (at) => isTrue(at(0)) || isTrue(at(1))],
  ['empty', (at) => isEmpty(at(0))],
  ['concat', (at, count) => Array.from({ length: count }, (_, index) => toText(at(index))).join('')],
  ['getConfigValue', (at, _count, scope) => propertyOf(scope, toText(at(0))) ?? at(1)],
]);

export function isKnownFunction(name: string): boolean {
  return implementations.has(name);
}

function isEmpty(value: Value): boolean {
  return value === null || value === '' || (isList(value) && value.length === 0);
}

export function propertyOf({ properties }: Scope, name: string): string | undefined {
  const pair = properties?.properties.get(name);
  return pair && (pair.value?.value ?? '');
}

/** The property that an expression reads, if it names one outright. */
export function propertyNamed(
  expression: Expression,
): { name: string; at: Expression; hasDefault: boolean } | undefined {
  if (expression.form === 'property') return { name: expression.name, at: expression, hasDefault: false };
  if (expression.form !== 'call' || expression.name !== 'getConfigValue') return undefined;
  const [key, fallback] = expression.args;
  if (key?.form !== 'literal' || typeof key.value !== 'string') return undefined;
  return {
    name: key.value,
    at: { ...key, start: key.start + 1, end: key.end - 1 },
    hasDefault: fallback !== undefined,
  };
}

/** Throws a ValueError if it needs something that has no value. */
export function evaluate(expression: Expression, scope: Scope): Value {
  if (expression.form === 'literal') return expression.value;
  const { name } = expression;
  if (expression.form !== 'call') {
    const value = expression.form === 'property' ? propertyOf(scope, name) : scope.variable?.(name);
    if (value !== undefined) return value;
    throw new ValueError(
      expression.form === 'property'
        ? `enactor.xml has no property \`${name}\`.`
        : `\`${name}\` has no value. Give it one under \`variables\`.`,
    );
  }
  const { args } = expression;
  const implementation = implementations.get(name);
  if (!implementation) throw new ValueError(`Millrace does not have the function \`${name}\`.`);
  return implementation((index) => (args[index] ? evaluate(args[index], scope) : null), args.length, scope);
}

/** `write` may escape each value for its place. */
export function render(
  { parts, fault }: Template,
  scope: Scope,
  write: (value: Value, expression: Expression) => string = toText,
): string {
  if (fault) throw new ValueError(fault.message);
  let text = '';
  for (const part of parts) text += typeof part === 'string' ? part : write(evaluate(part, scope), part);
  return text;
}

/** A field's text with its properties filled in. Undefined if it is missing, or needs something that has no value. */
export function resolved(field: Field | undefined, { properties }: Scope): string | undefined {
  if (!field?.value.includes('{')) return field?.value;
  try {
    return render(parseTemplate(field.value), { properties });
  } catch (error) {
    if (error instanceof ValueError) return undefined;
    throw error;
  }
}

/** The number that a setting spells, if it is whole and no less than `min`. */
export function wholeNumber(text: string | undefined, min: number): number | undefined {
  return text !== undefined && /^\d{1,15}$/.test(text) && Number(text) >= min ? Number(text) : undefined;
}
