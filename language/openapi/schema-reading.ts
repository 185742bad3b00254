import { literal, type Yaml, type YamlFields } from '../import/yaml.ts';
import { asList, objectOf } from '../values/objects.ts';
import { compilePattern } from '../values/pattern.ts';
import { isList, isNumber, isObject, type Value } from '../values/value.ts';
import type { Part } from './specification.ts';

const paramTypes: Readonly<Record<string, string>> = {
  string: 'text',
  integer: 'integer',
  number: 'number',
  boolean: 'boolean',
  array: 'list',
  object: 'object',
};

/** A schema, and those that it takes in with `allOf`. */
function withBases(schema: Part, seen = new Set<Value>()): Part[] {
  if (seen.has(schema.value)) return [];
  seen.add(schema.value);
  return [schema, ...schema.get('allOf').items.flatMap((base) => withBases(base, seen))];
}

function typeOf(schema: Part): string | undefined {
  const all = withBases(schema);
  const types = [...new Set(all.flatMap((each) => asList(each.raw('type') ?? null)))].filter((type) => type !== 'null');
  if (types.length > 0) return types.length === 1 ? String(types[0]) : undefined;
  return all.some((each) => each.get('properties').exists) ? 'object' : undefined;
}

export function propertiesOf(schema: Part): { name: string; schema: Part; isRequired: boolean }[] {
  const all = withBases(schema);
  const required = new Set(all.flatMap((each) => asList(each.raw('required') ?? null)));
  return Array.from(new Map(all.flatMap((each) => each.get('properties').entries)), ([name, property]) => ({
    name,
    schema: property,
    isRequired:
      required.has(name) && property.raw('nullable') !== true && !asList(property.raw('type') ?? null).includes('null'),
  }));
}

/** The fields of a param that checks what a schema says of a value itself, not of its parts. */
export function paramFields(schema: Part): YamlFields {
  const isFile = schema.text('format') === 'binary';
  const type = (!isFile && Object.hasOwn(paramTypes, typeOf(schema) ?? '') && paramTypes[typeOf(schema)!]) || 'any';
  const isNumeric = type === 'integer' || type === 'number';
  const number = (key: string, applies: boolean) =>
    applies && isNumber(schema.raw(key)) ? schema.raw(key) : undefined;
  const [pattern, allowed] = [schema.text('pattern'), schema.raw('enum')];
  return {
    type: type === 'text' && /^date(-time)?$/.test(schema.text('format') ?? '') ? 'date' : type,
    min: number('minimum', isNumeric),
    max: number('maximum', isNumeric),
    minLength: number('minLength', type === 'text') ?? number('minItems', type === 'list'),
    maxLength: number('maxLength', type === 'text') ?? number('maxItems', type === 'list'),
    pattern: type === 'text' && pattern !== undefined && isReadable(pattern) ? pattern : undefined,
    oneOf: isList(allowed) && type !== 'list' ? allowed.filter((each) => each !== null) : undefined,
    secret: schema.text('format') === 'password' || undefined,
  };
}

function isReadable(pattern: string): boolean {
  try {
    return Boolean(compilePattern(pattern));
  } catch {
    // Written for another language's regular expressions.
    return false;
  }
}

const samples: Readonly<Record<string, Value>> = {
  string: 'text',
  integer: 0,
  number: 0,
  boolean: true,
  date: '2030-01-31',
  'date-time': '2030-01-31T12:00:00Z',
};
const mostSampleFields = 200;

/** A value that a schema allows: its own example where it has one. Schemas may hold themselves, so it stops short. */
export function sampleOf(schema: Part, budget = { left: mostSampleFields }, within: readonly Value[] = []): Value {
  const given =
    schema.raw('example') ?? schema.raw('default') ?? schema.raw('const') ?? asList(schema.raw('enum') ?? null)[0];
  if (given !== undefined) return given;
  if (within.includes(schema.value) || budget.left-- <= 0) return null;
  const inner = (part: Part) => sampleOf(part, budget, [...within, schema.value]);
  const [alternative] = [...schema.get('oneOf').items, ...schema.get('anyOf').items];
  const type = typeOf(schema);
  if (type === 'array') return [inner(schema.get('items'))].filter((item) => item !== null);
  if (type === 'object')
    return objectOf(
      propertiesOf(schema)
        .map(({ name, schema: property }) => [name, inner(property)] as const)
        .filter(([, value]) => value !== null),
    );
  if (alternative) return inner(alternative);
  const key = [schema.text('format'), type].find((each) => each !== undefined && Object.hasOwn(samples, each));
  return key === undefined ? null : (samples[key] ?? null);
}

/** A value in which no text can be taken for an expression. */
export function inert(value: Value): Yaml {
  if (typeof value === 'string') return literal(value);
  if (isList(value)) return value.map(inert);
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, field]) => [literal(key), inert(field)]))
    : value;
}
