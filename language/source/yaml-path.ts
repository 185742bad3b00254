import { touches } from './span.ts';
import { entryOf, type YamlNode } from './yaml-tree.ts';

/** Keys and list indexes, from the root down. */
export type YamlPath = readonly (string | number)[];

export function childOf(node: YamlNode | undefined, step: string | number): YamlNode | undefined {
  if (typeof step === 'string') return entryOf(node, step)?.value;
  return node?.kind === 'list' ? node.items[step] : undefined;
}

export function nodeAt(root: YamlNode | undefined, path: YamlPath): YamlNode | undefined {
  return path.reduce(childOf, root);
}

/** The path of the innermost key or value that is written at an offset. */
export function pathAt(node: YamlNode | undefined, offset: number): YamlPath {
  if (node?.kind === 'list') {
    const index = node.slots.findIndex((slot) => touches(slot, offset));
    return index < 0 ? [] : [index, ...pathAt(node.items[index], offset)];
  }
  if (node?.kind !== 'map') return [];
  const entry = node.written.find(({ key, slot }) => touches({ start: key.start, end: slot.end }, offset));
  return entry ? [entry.name, ...pathAt(entry.value, offset)] : [];
}

/** The path at which a node is written, or undefined if it is not in this tree. */
export function pathTo(root: YamlNode | undefined, node: YamlNode): YamlPath | undefined {
  const path = pathAt(root, node.start);
  for (let length = path.length; length >= 0; length--) {
    if (nodeAt(root, path.slice(0, length)) === node) return path.slice(0, length);
  }
  return undefined;
}
