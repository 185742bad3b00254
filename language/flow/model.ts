import type { SourceFile, Span } from '../source/span.ts';
import { entryOf, type YamlNode, type YamlScalar } from '../source/yaml-tree.ts';
import type { ObjectShape } from './shape.ts';

/** What every object in the model knows of its place. The `$` keeps these apart from declared fields. */
export interface ModelNode {
  readonly $shape: ObjectShape;
  readonly $file: SourceFile;
  /** A scalar when the object was written in its short form. */
  readonly $node: YamlNode;
  readonly $parent: ModelNode | undefined;
  /** The field of `$parent` that holds it, directly or through a list or map. */
  readonly $field: string;
  /** The nearest key above it: its own name in a map, else its field's. */
  readonly $key: YamlScalar | undefined;
  /** True when something written in it, at any depth, was too faulty to read and is left out. */
  readonly $incomplete: boolean;
}

/** One pair of a map whose keys the user chooses. */
export interface Entry<T> {
  readonly name: string;
  readonly key: YamlScalar;
  readonly value: T;
}

/** The name of a flow, param, connector or test: the key that it stands under. */
export function nameOf(model: ModelNode): string {
  return String(model.$key?.value ?? '');
}

/** The value written for a field, or nothing if it was left out. */
export function nodeOf(model: ModelNode, field: string): YamlNode | undefined {
  if (model.$node.kind !== 'map') return field === model.$shape.shorthand ? model.$node : undefined;
  return entryOf(model.$node, field)?.value;
}

export function isWritten(model: ModelNode, field: string): boolean {
  return nodeOf(model, field) !== undefined;
}

/** Where to point at a field: its value, or the object's key if the field was left out. */
export function spanOf(model: ModelNode, field?: string): Span {
  return (field === undefined ? undefined : nodeOf(model, field)) ?? model.$key ?? model.$node;
}

/** The object itself or the nearest one around it that has the given shape. */
export function enclosing<T>(model: ModelNode | undefined, shape: ObjectShape<T>): T | undefined {
  let current = model;
  while (current && current.$shape.fields !== shape.fields) current = current.$parent;
  return current as T | undefined;
}
