import { checkExpression } from '../expression/check.ts';
import { commonType, typeOfValue, unknownType, type Type } from '../expression/types.ts';
import type { Param } from '../flow/params.ts';
import type { Template } from '../flow/template.ts';
import { objectOf } from '../values/objects.ts';
import { each, type Segment } from '../values/path.ts';
import { toText, type Value, type ValueObject } from '../values/value.ts';

// OpenAPI 3.0 schemas for what flows read and answer.

/** An object without the fields that are undefined. */
export function defined(fields: Readonly<Record<string, Value | undefined>>): ValueObject {
  return objectOf(Object.entries(fields).filter((entry): entry is [string, Value] => entry[1] !== undefined));
}

const typeSchemas: Record<Param['type'] | Type['kind'], ValueObject> = {
  text: { type: 'string' },
  integer: { type: 'integer' },
  number: { type: 'number' },
  boolean: { type: 'boolean' },
  date: { type: 'string', format: 'date-time' },
  bytes: { type: 'string', format: 'binary' },
  list: { type: 'array', items: {} },
  object: { type: 'object' },
  any: {},
  unknown: {},
  null: {},
};

export function paramSchema({
  type,
  min,
  max,
  minLength,
  maxLength,
  pattern,
  oneOf,
  secret,
  default: fallback,
}: Param): ValueObject {
  const lengths = type === 'list' ? { minItems: minLength, maxItems: maxLength } : { minLength, maxLength };
  const isShown = fallback?.kind === 'constant' && fallback.value !== null && !secret;
  return defined({
    ...typeSchemas[type],
    minimum: min,
    maximum: max,
    ...lengths,
    pattern,
    enum: oneOf,
    default: isShown ? fallback.value : undefined,
  });
}

export interface BodyField {
  readonly path: readonly Segment[];
  readonly schema: ValueObject;
  readonly isRequired: boolean;
}

/** The one body that has all these fields, each at its path. */
export function bodySchema(fields: readonly BodyField[]): ValueObject {
  const inner = fields.filter(({ path }) => path.length > 0);
  const own = fields.find(({ path }) => path.length === 0)?.schema ?? {};
  if (inner.length === 0) return own;
  const deeper = (group: readonly BodyField[]) =>
    bodySchema(group.map((field) => ({ ...field, path: field.path.slice(1) })));
  const items = inner.filter(({ path }) => path[0] === each || typeof path[0] === 'number');
  if (items.length > 0) return { ...own, type: 'array', items: deeper(items) };
  const groups = [...Map.groupBy(inner, ({ path }) => String(path[0]))];
  const required = groups.filter(([, group]) => group.some(({ isRequired }) => isRequired)).map(([name]) => name);
  const properties = objectOf(groups.map(([name, group]) => [name, deeper(group)]));
  return defined({ ...own, type: 'object', required: required.length > 0 ? required : undefined, properties });
}

export function templateSchema(template: Template, variables: ReadonlyMap<string, Type>): ValueObject {
  return typeSchema(typeOfTemplate(template, variables));
}

function typeOfTemplate(template: Template, variables: ReadonlyMap<string, Type>): Type {
  switch (template.kind) {
    case 'constant':
      return typeOfValue(template.value);
    case 'expression':
      return checkExpression(template.expression, (name) => variables.get(name) ?? unknownType).type;
    case 'text':
      return { kind: 'text' };
    case 'list':
      return { kind: 'list', item: commonType(template.items.map((item) => typeOfTemplate(item, variables))) };
    case 'object': {
      const fields = template.entries.flatMap(([key, value]) =>
        key.kind === 'constant' ? [[toText(key.value), typeOfTemplate(value, variables)]] : [],
      );
      return { kind: 'object', fields: Object.fromEntries(fields) };
    }
  }
}

function typeSchema(type: Type): ValueObject {
  if (type.kind === 'list') return { type: 'array', items: typeSchema(type.item) };
  if (type.kind !== 'object') return typeSchemas[type.kind];
  return {
    type: 'object',
    properties: objectOf(Object.entries(type.fields).map(([name, field]) => [name, typeSchema(field)])),
  };
}
