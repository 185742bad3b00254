import { fileShapes } from '../../flow/files.ts';
import { containerOf, resolved, shapeFor } from '../../flow/shape-at.ts';
import type { Shape } from '../../flow/shape.ts';
import type { ParsedFile } from '../../project/parsed-file.ts';
import { parseYaml } from '../../source/parse-yaml.ts';
import { childOf } from '../../source/yaml-path.ts';
import type { YamlNode } from '../../source/yaml-tree.ts';
import { valueOf } from '../../source/yaml-value.ts';
import { objectOf } from '../../values/objects.ts';
import type { Value } from '../../values/value.ts';
import type { Path } from '../graph.ts';

/** A place in a file, with what is written there and what may be. */
export interface Declared {
  readonly path: Path;
  readonly node: YamlNode | undefined;
  readonly shape: Shape;
}

const anything: Shape = { form: 'literal', description: '' };

export function declaredAt(file: ParsedFile, path: Path): Declared {
  return path.reduce<Declared>(inside, { path: [], node: file.document.root, shape: fileShapes[file.kind] });
}

export function inside(parent: Declared, step: string | number): Declared {
  const shape = memberShape(containerShape(parent), step);
  const node = isShort(parent) && step === shorthandOf(parent) ? parent.node : childOf(parent.node, step);
  return { path: [...parent.path, step], node, shape: resolved(shape) };
}

/** Of the shapes that a place allows, the one that has members. */
export function containerShape({ shape, node }: Declared): Shape {
  if (node && node.kind !== 'scalar') return shapeFor(shape, node);
  return (shape.form === 'either' && shape.options.find(containerOf)) || shape;
}

function memberShape(shape: Shape, step: string | number): Shape {
  if (shape.form === 'object') return (Object.hasOwn(shape.fields, step) && shape.fields[step]) || anything;
  if (shape.form === 'list' || shape.form === 'map') return shape.of;
  return shape.form === 'value' ? { form: 'value', description: '' } : anything;
}

export function shorthandOf({ shape }: Declared): string | undefined {
  return shape.form === 'object' ? shape.shorthand : undefined;
}

/** Whether an object is written as the lone scalar that stands for one of its fields. */
export function isShort(place: Declared): boolean {
  return shorthandOf(place) !== undefined && place.node?.kind === 'scalar' && place.node.value !== null;
}

export const isBlank = (node: YamlNode | undefined) => !node || (node.kind === 'scalar' && node.value === null);

export function yamlValue(text: string): Value {
  const { root } = parseYaml(text);
  return root ? valueOf(root) : null;
}

/** Something to start from: the declaration's example, or else the least that has its form. */
export function exampleOf(declared: Shape): Value {
  const shape = resolved(declared);
  if (shape.example !== undefined) return yamlValue(shape.example);
  if (shape.form === 'list') return [exampleOf(shape.of)];
  if (shape.form === 'map') return { name: exampleOf(shape.of) };
  if (shape.form === 'choice') return shape.default ?? shape.options[0] ?? '';
  if (shape.form !== 'object') return shape.default ?? '';
  if (shape.shorthand) return exampleOf(shape.fields[shape.shorthand]!);
  const needed = Object.entries(shape.fields).filter(([, field]) => field.required);
  return objectOf(needed.map(([name, field]) => [name, exampleOf(field)]));
}

/** `name`, or `name2`, `name3` and so on. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let count = 2; isTaken(free); count++) free = `${name}${count}`;
  return free;
}
