import type { ErrorObject } from 'ajv';
import { entryOf, type YamlNode } from '../source/yaml-tree.ts';
import { Exact } from '../values/value.ts';
import type { FileKind } from './files.ts';
import { validators } from './validators.ts';

/** How one node departs from the schema. */
export interface Faults {
  invalid: boolean;
  readonly missing: Set<string>;
  readonly unknown: Set<string>;
  readonly badNames: Set<string>;
}

/** Runs the file's JSON Schema, and files what it finds under the nodes at fault. */
export function validate(kind: FileKind, root: YamlNode): ReadonlyMap<YamlNode, Faults> {
  const found = new Map<YamlNode, Faults>();
  const validator = validators[kind];
  if (validator(asJson(root))) return found;
  for (const error of validator.errors ?? []) {
    if (error.keyword === 'if' || error.propertyName !== undefined) continue;
    const node = nodeAt(root, error.instancePath);
    const faults = found.get(node) ?? { invalid: false, missing: new Set(), unknown: new Set(), badNames: new Set() };
    found.set(node, faults);
    record(faults, error);
  }
  return found;
}

function record(faults: Faults, { keyword, params }: ErrorObject): void {
  if (keyword === 'required') faults.missing.add(params.missingProperty);
  else if (keyword === 'additionalProperties') faults.unknown.add(params.additionalProperty);
  else if (keyword === 'propertyNames') faults.badNames.add(params.propertyName);
  else faults.invalid = true;
}

function asJson(node: YamlNode): unknown {
  if (node.kind === 'scalar') return node.value instanceof Exact ? Number(node.value.spelling) : node.value;
  if (node.kind === 'list') return node.items.map(asJson);
  const object: Record<string, unknown> = {};
  for (const { name, value } of node.entries) {
    if (name === '__proto__') Object.defineProperty(object, name, { value: asJson(value), enumerable: true });
    else object[name] = asJson(value);
  }
  return object;
}

function nodeAt(root: YamlNode, pointer: string): YamlNode {
  let node = root;
  for (const segment of pointer.split('/').slice(1)) {
    const key = segment.replaceAll('~1', '/').replaceAll('~0', '~');
    node = (node.kind === 'list' ? node.items[Number(key)] : entryOf(node, key)?.value) ?? node;
  }
  return node;
}
