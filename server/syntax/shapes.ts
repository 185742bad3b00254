import { resolved, shapeFor } from '../../language/flow/shape-at.ts';
import { choice, required, type Fields, type Shape } from '../../language/flow/shape.ts';
import type { YamlNode } from '../../language/source/yaml-tree.ts';

/** Each way that a value of this shape may be written, with names, unions and short forms spelt out. */
export function alternativesOf(declared: Shape): Shape[] {
  const shape = resolved(declared);
  if (shape.form === 'either') return shape.options.flatMap(alternativesOf);
  if (shape.form === 'computed' || (shape.form === 'list' && shape.orOne)) return [shape, ...alternativesOf(shape.of)];
  const short = shape.form === 'object' && shape.shorthand && shape.fields[shape.shorthand];
  return short ? [shape, ...alternativesOf(short)] : [shape];
}

/** The shape that a map has here. It need not be written yet. */
export function mapShapeOf(declared: Shape, node: YamlNode | undefined): Shape | undefined {
  const shape = alternativesOf(declared).find(({ form }) => ['object', 'map', 'tagged', 'value'].includes(form));
  return shape && node ? shapeFor(shape, node) : shape;
}

export function itemShapeOf(declared: Shape): Shape | undefined {
  const shape = alternativesOf(declared).find(({ form }) => form === 'list' || form === 'value');
  return shape?.form === 'list' ? shape.of : shape;
}

/** Until its `type` is known, that is the only field of a tagged object. */
export function fieldsOf(shape: Shape): Fields {
  if (shape.form === 'tagged') return { type: required(choice(shape.description, Object.keys(shape.types))) };
  return shape.form === 'object' ? shape.fields : {};
}

export function entryShapeOf(map: Shape, name: string): Shape | undefined {
  if (map.form === 'map') return map.of;
  if (map.form === 'value') return map;
  const fields = fieldsOf(map);
  return Object.hasOwn(fields, name) ? fields[name] : undefined;
}
