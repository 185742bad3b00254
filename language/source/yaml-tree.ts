import type { Problem } from '../diagnostic.ts';
import type { Numeric } from '../values/value.ts';
import type { Span } from './span.ts';

export interface YamlDocument {
  readonly text: string;
  /** Undefined when the file is empty or beyond repair. */
  readonly root: YamlNode | undefined;
  readonly problems: readonly Problem[];
  /** Text with a syntax error that the tree leaves out or only guesses at. */
  readonly givenUp: readonly Span[];
}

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
  /** Where each item is written: its alias, or the item with its anchor. */
  readonly slots: readonly Span[];
}

export interface YamlMap extends Span {
  readonly kind: 'map';
  readonly style: 'block' | 'flow';
  /** In source order, with `<<` expanded and no name twice. */
  readonly entries: readonly YamlEntry[];
  /** The entries as they stand in the text, `<<` and duplicates included. */
  readonly written: readonly YamlEntry[];
}

export interface YamlEntry {
  /** The key as text, whatever type YAML would give it. */
  readonly name: string;
  readonly key: YamlScalar;
  readonly value: YamlNode;
  /** Where the value is written: its alias, or the value with its anchor. */
  readonly slot: Span;
}

export function entryOf(node: YamlNode | undefined, name: string): YamlEntry | undefined {
  return node?.kind === 'map' ? node.entries.find((entry) => entry.name === name) : undefined;
}

/** Whether nothing, or only null, is written. */
export function isBlank(node: YamlNode | undefined): boolean {
  return !node || (node.kind === 'scalar' && node.value === null);
}
