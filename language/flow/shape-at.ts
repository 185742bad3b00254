import { entryOf, type YamlNode } from '../source/yaml-tree.ts';
import { definitions } from './files.ts';
import { scalarAs } from './scalars.ts';
import type { Shape } from './shape.ts';

export function resolved(shape: Shape): Shape {
  if (shape.form !== 'named') return shape;
  const definition = definitions[shape.name];
  if (!definition) throw new Error(`No shape is defined as "${shape.name}".`);
  return definition;
}

/** The kind of YAML collection that a shape takes, or nothing for a scalar. */
export function containerOf(shape: Shape): 'list' | 'map' | undefined {
  const { form } = resolved(shape);
  if (form === 'list') return 'list';
  return form === 'map' || form === 'object' || form === 'tagged' ? 'map' : undefined;
}

/** The one shape that a node is meant to have, after following names, unions and `type` tags as far as it allows. */
export function shapeFor(declared: Shape, node: YamlNode): Shape {
  const shape = resolved(declared);
  if (shape.form === 'tagged') {
    const type = entryOf(node, 'type')?.value;
    if (!type) return shape.untyped ?? shape;
    const tag = type.kind === 'scalar' ? String(type.value) : '';
    return (Object.hasOwn(shape.types, tag) && shape.types[tag]) || shape;
  }
  if (shape.form !== 'either') return shape;
  const option = shape.options.find((each) => fits(each, node));
  return option ? shapeFor(option, node) : shape;
}

function fits(shape: Shape, node: YamlNode): boolean {
  if (node.kind !== 'scalar') return containerOf(shape) === node.kind;
  if (shape.form === 'choice') return shape.options.some((option) => option === node.value);
  if (shape.form === 'boolean') return typeof node.value === 'boolean';
  if (shape.form === 'duration') return scalarAs(shape, node.value) !== undefined;
  return !containerOf(shape);
}
