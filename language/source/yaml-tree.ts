import type { Numeric } from '../values/value.ts';
import type { Span } from './span.ts';

/**
 * A YAML file as a tree with ranges. An alias is the very node of its anchor, and `<<` brings in the very entries
 * of its source, so whatever is reported on them lands once, at the anchor.
 */
export type YamlNode = YamlScalar | YamlList | YamlMap;

export interface YamlScalar extends Span {
  readonly kind: 'scalar';
  /** A value left empty is null, with an empty span where it would stand. */
  readonly value: null | boolean | Numeric | string;
  readonly style: 'plain' | 'single' | 'double' | 'literal' | 'folded';
}

export interface YamlList extends Span {
  readonly kind: 'list';
  readonly style: 'block' | 'flow';
  readonly items: readonly YamlNode[];
}

export interface YamlMap extends Span {
  readonly kind: 'map';
  readonly style: 'block' | 'flow';
  /** In source order, with `<<` expanded and no name twice. */
  readonly entries: readonly YamlEntry[];
}

export interface YamlEntry {
  /** The key as text, whatever type YAML would give it. */
  readonly name: string;
  readonly key: YamlScalar;
  readonly value: YamlNode;
}

export function entryOf(node: YamlNode | undefined, name: string): YamlEntry | undefined {
  return node?.kind === 'map' ? node.entries.find((entry) => entry.name === name) : undefined;
}
