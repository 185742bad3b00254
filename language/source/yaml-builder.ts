import {
  COLLECTION_STYLE,
  EVENT_ID,
  getScalarValue,
  type AliasEvent,
  type Event,
  type MappingEvent,
  type ScalarEvent,
  type SequenceEvent,
} from 'js-yaml';
import type { Problem } from '../diagnostic.ts';
import { limits } from '../limits.ts';
import { hasLeadingZero, plainValue } from './plain-scalar.ts';
import type { Span } from './span.ts';
import { mergedEntries } from './yaml-merge.ts';
import { leadingZero, syntaxProblem, TooLarge } from './yaml-problems.ts';
import { matchEnd, skipTrivia, trimmedEnd } from './yaml-scan.ts';
import type { YamlEntry, YamlList, YamlMap, YamlNode, YamlScalar } from './yaml-tree.ts';

type NodeEvent = ScalarEvent | SequenceEvent | MappingEvent | AliasEvent;

interface Anchored {
  readonly node: YamlNode;
  readonly size: number;
  readonly height: number;
}

// Each use of a library's export costs a call in the bundle.
const { ALIAS, POP, SCALAR, SEQUENCE } = EVENT_ID;
const { FLOW } = COLLECTION_STYLE;
const scalarValue = getScalarValue;

const styles = ['plain', 'plain', 'single', 'double', 'literal', 'folded'] as const;
const properties = /(?:[&!]\S*\s+)*/y;

/** Builds a tree from js-yaml's events, and works out the ranges that they leave out. */
export class TreeBuilder {
  readonly problems: Problem[] = [];
  readonly givenUp: Span[] = [];
  /** Whether some value may have been read as other than its author meant. */
  isSuspect = false;
  readonly #text: string;
  readonly #events: readonly Event[];
  readonly #grafts: ReadonlyMap<number, YamlNode>;
  readonly #anchors = new Map<string, Anchored | 'open'>();
  #next = 0;
  /** The end of the latest token. */
  #cursor = 0;
  /** Where the latest node is written. */
  #slot: Span = { start: 0, end: 0 };
  #size = 0;
  #aliased = 0;
  #deepest = 0;

  /** `grafts` stand in for the placeholders that start at their offsets. */
  constructor(text: string, events: readonly Event[], grafts: ReadonlyMap<number, YamlNode>) {
    this.#text = text;
    this.#events = events;
    this.#grafts = grafts;
  }

  root(): YamlNode | undefined {
    if (this.#events.length === 0) return undefined;
    this.#next = 1;
    const root = this.#node(0, false);
    if (this.#events.slice(this.#next).some((event) => 'start' in event || hasText(event))) {
      const start = skipTrivia(this.#text, this.#cursor);
      this.#giveUp({ start, end: start + 3 }, 'A file holds one YAML document. Move what follows to another file.');
    }
    return root.kind === 'scalar' && root.start === root.end ? undefined : root;
  }

  #node(depth: number, inFlow: boolean, isKey = false): YamlNode {
    const event = this.#events[this.#next++] as NodeEvent;
    if (event.type === ALIAS) return this.#alias(event, depth);
    if (event.tagStart >= 0) {
      this.isSuspect = true;
      const message = 'YAML tags are not supported. Remove the tag; quotes make a value text.';
      this.problems.push(syntaxProblem({ start: event.tagStart, end: event.tagEnd }, message));
      this.#cursor = event.tagEnd;
    }
    if (event.anchorStart < 0) return (this.#slot = this.#content(event, depth, inFlow, isKey));

    const name = this.#text.slice(event.anchorStart, event.anchorEnd);
    const [size, deepest] = [this.#size, this.#deepest];
    this.#anchors.set(name, 'open');
    this.#cursor = Math.max(this.#cursor, event.anchorEnd);
    this.#deepest = depth;
    const node = this.#content(event, depth, inFlow, isKey);
    this.#anchors.set(name, { node, size: this.#size - size, height: this.#deepest - depth });
    this.#deepest = Math.max(deepest, this.#deepest);
    this.#slot = { start: event.anchorStart - 1, end: node.end };
    return node;
  }

  #content(event: Exclude<NodeEvent, AliasEvent>, depth: number, inFlow: boolean, isKey: boolean): YamlNode {
    this.#size++;
    if (depth > this.#deepest) this.#deepest = depth;
    if (event.type === SCALAR) return this.#scalar(event, inFlow, isKey);
    return event.type === SEQUENCE ? this.#list(event, depth) : this.#map(event, depth);
  }

  #alias(event: AliasEvent, depth: number): YamlNode {
    const name = this.#text.slice(event.anchorStart, event.anchorEnd);
    const span = (this.#slot = { start: event.anchorStart - 1, end: (this.#cursor = event.anchorEnd) });
    const anchored = this.#anchors.get(name);
    if (typeof anchored !== 'object') {
      this.isSuspect = true;
      const message = anchored
        ? `\`*${name}\` stands inside the value that it repeats. Move it out of \`&${name}\`.`
        : `No anchor \`&${name}\` comes before this alias. Add one, or put the value in quotes if it is text.`;
      this.#giveUp(span, message);
      return { kind: 'scalar', style: 'plain', value: null, ...span };
    }
    this.#size += anchored.size;
    this.#aliased += anchored.size;
    this.#deepest = Math.max(this.#deepest, depth + anchored.height);
    if (this.#aliased > limits.yamlAliasedValues.value) throw new TooLarge('yamlAliasedValues', span);
    if (this.#deepest > limits.yamlDepth.value) throw new TooLarge('yamlDepth', span);
    return anchored.node;
  }

  #scalar(event: ScalarEvent, inFlow: boolean, isKey: boolean): YamlNode {
    const text = this.#text;
    let { valueStart: start, valueEnd: end } = event;
    if (start < 0) return { kind: 'scalar', style: 'plain', value: null, start: this.#cursor, end: this.#cursor };
    const style = styles[event.style];
    const source = scalarValue(text, event);
    let value: YamlScalar['value'] = source;
    if (style === 'plain') {
      const graft = this.#grafts.get(start);
      if (graft) {
        this.#cursor = end;
        return graft;
      }
      value = plainValue(source);
      if (!isKey && source.charCodeAt(0) <= 48 && hasLeadingZero(source)) {
        this.problems.push(leadingZero({ start, end }, source));
      }
      this.isSuspect ||= looksCut(text, source, end, inFlow);
    } else if (style === 'single' || style === 'double') {
      start--;
      end++;
    } else {
      start = matchEnd(properties, text, skipTrivia(text, this.#cursor));
      end = trimmedEnd(text, start, end);
    }
    this.#cursor = end;
    return { kind: 'scalar', style, value, start, end };
  }

  #list({ start, style }: SequenceEvent, depth: number): YamlList {
    const isFlow = style === FLOW;
    const items: YamlNode[] = [];
    const slots: Span[] = [];
    this.#cursor = isFlow ? start + 1 : start;
    while (!this.#pops()) {
      this.#pass(isFlow ? ',' : '-');
      items.push(this.#node(depth + 1, isFlow));
      slots.push(this.#slot);
    }
    if (isFlow) this.#close(']');
    return { kind: 'list', style: isFlow ? 'flow' : 'block', items, slots, start, end: this.#cursor };
  }

  #map({ start, style }: MappingEvent, depth: number): YamlMap {
    const isFlow = style === FLOW;
    const hasBraces = isFlow && this.#text[start] === '{';
    const written: YamlEntry[] = [];
    this.#cursor = hasBraces ? start + 1 : start;
    while (!this.#pops()) {
      const key = this.#node(depth + 1, isFlow, true);
      const keySlot = this.#slot;
      this.#pass(':');
      const value = this.#node(depth + 1, isFlow);
      if (key.kind === 'scalar') written.push({ name: this.#nameOf(key), key, value, slot: this.#slot });
      else this.#giveUp(keySlot, 'A key must be text. Put it in quotes.');
    }
    if (hasBraces) this.#close('}');
    const entries = mergedEntries(written, this.problems);
    return { kind: 'map', style: isFlow ? 'flow' : 'block', entries, written, start, end: this.#cursor };
  }

  #nameOf(key: YamlScalar): string {
    return typeof key.value === 'string' ? key.value : this.#text.slice(key.start, key.end);
  }

  #pops(): boolean {
    if (this.#events[this.#next]!.type !== POP) return false;
    this.#next++;
    return true;
  }

  #pass(mark: string): void {
    const at = skipTrivia(this.#text, this.#cursor);
    if (this.#text[at] === mark) this.#cursor = at + 1;
  }

  #close(bracket: string): void {
    this.#pass(',');
    this.#pass(bracket);
  }

  #giveUp(span: Span, message: string): void {
    this.problems.push(syntaxProblem(span, message));
    this.givenUp.push(span);
  }
}

function hasText(event: Event): boolean {
  return event.type === SCALAR && event.valueStart >= 0;
}

/** Whether a `#`, `:` or `,` may have ended a plain scalar in the middle of an expression. */
function looksCut(text: string, source: string, end: number, inFlow: boolean): boolean {
  if (text.charCodeAt(end) <= 13) return false;
  return source.includes('${') || (inFlow && source.includes('(')) || text.startsWith(' #${', end);
}
