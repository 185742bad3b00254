import { objectOf } from '../values/objects.ts';
import type { Value } from '../values/value.ts';
import type { YamlNode } from './yaml-tree.ts';

export function valueOf(node: YamlNode): Value {
  if (node.kind === 'scalar') return node.value;
  if (node.kind === 'list') return node.items.map(valueOf);
  return objectOf(node.entries.map((entry) => [entry.name, valueOf(entry.value)]));
}
