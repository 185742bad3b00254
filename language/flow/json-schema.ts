import { containerOf, resolved } from './shape-at.ts';
import { quantities } from './quantities.ts';
import { namePattern, type ObjectShape, type Shape } from './shape.ts';

export type JsonSchema = Readonly<Record<string, unknown>>;

const userKeys = { '^x-': true };
const holdsExpression = { type: 'string', pattern: '\\$\\{' };
const scalarTypes = ['string', 'number', 'boolean'];

/** A whole JSON Schema (draft 7) for one kind of file. With `annotated`, it carries descriptions and defaults. */
export function jsonSchemaOf(root: Shape, annotated: boolean): JsonSchema {
  const used: Record<string, JsonSchema> = {};

  function schemaOf(shape: Shape): JsonSchema {
    const schema = constraintsOf(shape);
    if (!annotated || !shape.description) return schema;
    return {
      description: shape.description,
      ...(shape.default !== undefined && { default: shape.default }),
      ...schema,
    };
  }

  // Unions are told apart with `if`, so that a fault is reported against the one branch that was meant.
  function constraintsOf(shape: Shape): JsonSchema {
    switch (shape.form) {
      case 'text':
        if (!shape.pattern) return { type: scalarTypes };
        return (shape.verbatim ? (schema: JsonSchema) => schema : orExpression)({
          type: ['string', 'number'],
          pattern: shape.pattern,
        });
      case 'choice':
        return { enum: shape.options };
      case 'boolean':
      case 'number':
        return { type: shape.form };
      case 'integer':
        return orExpression({
          type: 'integer',
          minimum: shape.min ?? 0,
          maximum: shape.max ?? Number.MAX_SAFE_INTEGER,
        });
      case 'duration':
      case 'size':
        return orExpression({ type: ['string', 'number'], minimum: 0, pattern: quantities[shape.form].pattern });
      case 'literal':
      case 'value':
        return {};
      case 'template':
        return { type: scalarTypes };
      case 'condition':
        return { type: ['string', 'boolean'] };
      case 'computed':
        return orExpression(constraintsOf(shape.of));
      case 'list': {
        const items = schemaOf(shape.of);
        return shape.orOne ? branch({ type: 'array' }, { items }, items) : { type: ['array', 'null'], items };
      }
      case 'map': {
        const declaresNames = typeof shape.keys === 'object' && 'declares' in shape.keys;
        return {
          type: ['object', 'null'],
          additionalProperties: schemaOf(shape.of),
          ...(declaresNames && { patternProperties: userKeys, propertyNames: { pattern: `${namePattern}|^x-` } }),
        };
      }
      case 'either': {
        const scalars = { anyOf: shape.options.filter((option) => !containerOf(option)).map(schemaOf) };
        return shape.options
          .filter(containerOf)
          .reduce<JsonSchema>(
            (rest, option) =>
              branch({ type: containerOf(option) === 'list' ? 'array' : 'object' }, schemaOf(option), rest),
            scalars,
          );
      }
      case 'tagged':
        return {
          type: 'object',
          properties: { type: { enum: Object.keys(shape.types) } },
          allOf: [
            shape.untyped ? branch({ required: ['type'] }, {}, schemaOf(shape.untyped)) : { required: ['type'] },
            ...Object.entries(shape.types).map(([type, each]) =>
              branch({ type: 'object', required: ['type'], properties: { type: { const: type } } }, schemaOf(each)),
            ),
          ],
        };
      case 'named':
        if (!used[shape.name]) {
          used[shape.name] = {};
          used[shape.name] = schemaOf(resolved(shape));
        }
        return { $ref: `#/definitions/${shape.name}` };
      case 'object': {
        const short = shape.shorthand && shape.fields[shape.shorthand];
        return short ? branch({ type: 'object' }, fieldsSchema(shape), constraintsOf(short)) : fieldsSchema(shape);
      }
    }
  }

  function fieldsSchema({ fields }: ObjectShape): JsonSchema {
    const all = Object.entries(fields);
    const required = all.filter(([, field]) => field.required).map(([name]) => name);
    return {
      type: 'object',
      properties: Object.fromEntries(all.map(([name, field]) => [name, schemaOf(field)])),
      patternProperties: userKeys,
      additionalProperties: false,
      ...(required.length > 0 && { required }),
    };
  }

  return { $schema: 'http://json-schema.org/draft-07/schema#', ...schemaOf(root), definitions: used };
}

function branch(test: JsonSchema, consequent: JsonSchema, alternative?: JsonSchema): JsonSchema {
  // oxlint-disable-next-line unicorn/no-thenable -- `then` is a JSON Schema keyword
  return { if: test, then: consequent, ...(alternative && { else: alternative }) };
}

function orExpression(schema: JsonSchema): JsonSchema {
  return { if: holdsExpression, else: schema };
}
