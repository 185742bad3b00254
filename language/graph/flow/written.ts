// Labels come from the YAML tree and not from the model, which leaves out whatever is half typed or unknown.
import { nodeAt } from '../../source/yaml-path.ts';
import type { YamlNode } from '../../source/yaml-tree.ts';
import { oneLine } from '../draw/text.ts';

type Node = YamlNode | undefined;

/** What is written at a path, as a label. It is empty if nothing is. */
export function textAt(node: Node, ...path: string[]): string {
  const found = nodeAt(node, path);
  if (found?.kind === 'scalar') return oneLine(String(found.value ?? ''));
  if (found?.kind === 'list') return oneLine(found.items.map((item) => textAt(item)).join(', '));
  return oneLine(keysOf(found).join(', '));
}

/** A field of an object, or the lone scalar that stands for it. */
export function shorthandAt(node: Node, field: string): string {
  return node?.kind === 'scalar' ? textAt(node) : textAt(node, field);
}

export function keysOf(node: Node): string[] {
  return node?.kind === 'map' ? node.entries.map(({ name }) => name).filter((name) => !name.startsWith('x-')) : [];
}

export function itemsOf(node: Node): readonly YamlNode[] {
  return node?.kind === 'list' ? node.items : [];
}

export const isOn = (node: Node, field: string) => textAt(node, field) === 'true';

type Part = string | false | undefined;
export const present = (...parts: Part[]) => parts.filter((part): part is string => Boolean(part));
export const words = (...parts: Part[]) => present(...parts).join(' ');
/** The text after a prefix, or nothing if there is no text. */
export const after = (prefix: string, text: string) => text && `${prefix} ${text}`;
