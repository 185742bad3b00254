import { parseText } from '../expression/parse.ts';
import type { TextPart } from '../expression/syntax.ts';
import type { Value } from '../values/value.ts';
import type { Entry, ModelNode } from './model.ts';
import { scalarAs, settlesAtLoad } from './scalars.ts';
import { isSecretName } from './secret-name.ts';
import { containerOf, resolved } from './shape-at.ts';
import { expectation } from './shape-problems.ts';
import type { Shape } from './shape.ts';
import { holdsExpression } from './template.ts';

export interface Settler {
  evaluate(parts: readonly TextPart[], model: ModelNode, field: string): Value;
  /** Hears each value of a field that is marked secret. */
  secret(value: Value): void;
  refuse(model: ModelNode, field: string, message: string): never;
}

/** A copy of a part of the model with each load-time `${…}` replaced by what it gives. */
export function settle<T extends ModelNode>(model: T, settler: Settler, parent = model.$parent): T {
  const copy = { ...model, $parent: parent };
  const fields = copy as unknown as Record<string, unknown>;

  function settleValue(declared: Shape, value: unknown, field: string, key = ''): unknown {
    const shape = resolved(declared);
    if (isModel(value)) return settle(value, settler, copy);
    if (shape.form === 'either' && Array.isArray(value)) {
      return settleValue(shape.options.find(containerOf) ?? shape, value, field);
    }
    if (shape.form === 'list') return (value as unknown[]).map((item) => settleValue(shape.of, item, field));
    if (shape.form === 'map') {
      return (value as Entry<unknown>[]).map((entry) => ({
        ...entry,
        value: settleValue(shape.of, entry.value, field, entry.name),
      }));
    }
    if (!settlesAtLoad(shape)) return value;
    const settled = holdsExpression(value) ? settleScalar(shape, value, field) : (value as Value);
    if (shape.secret || isSecretName(key)) settler.secret(settled);
    return settled;
  }

  function settleScalar(shape: Shape, source: string, field: string): Value {
    const given = settler.evaluate(parseText(source).parts, model, field);
    const gave = given === null ? 'is not set' : 'gives something else';
    return (
      scalarAs(shape, given) ??
      settler.refuse(model, field, `"${field}" takes ${expectation(shape)}, but ${source} ${gave}.`)
    );
  }

  for (const [field, shape] of Object.entries(model.$shape.fields)) {
    if (fields[field] !== undefined) fields[field] = settleValue(shape, fields[field], field);
  }
  return copy;
}

function isModel(value: unknown): value is ModelNode {
  return typeof value === 'object' && value !== null && '$shape' in value && '$node' in value;
}
