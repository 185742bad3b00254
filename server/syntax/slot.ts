import { fileShapes } from '../../language/flow/files.ts';
import type { ModelNode } from '../../language/flow/model.ts';
import type { Shape } from '../../language/flow/shape.ts';
import type { ParsedFile } from '../../language/project/parsed-file.ts';
import { columnAt, lineStart } from '../../language/source/lines.ts';
import { touches } from '../../language/source/span.ts';
import { skipSpaces } from '../../language/source/yaml-scan.ts';
import type { YamlEntry, YamlList, YamlMap, YamlNode } from '../../language/source/yaml-tree.ts';
import { entryShapeOf, itemShapeOf, mapShapeOf } from './shapes.ts';

/** What may be written at an offset. The cursor is on a key of `node`, or is in (or where will be) its value. */
export interface Slot {
  readonly at: 'key' | 'value';
  /** As it is declared: of the map for a key, else of the value. */
  readonly shape: Shape;
  readonly node: YamlNode | undefined;
  /** The entry whose key the cursor is on. */
  readonly entry?: YamlEntry;
  /** The nodes around the cursor from the root down, each with the key that leads on from it. */
  readonly trail: readonly { readonly node: YamlNode; readonly key?: string }[];
  readonly inBrackets: boolean;
}

/** Where the tree has nothing, as on a blank or half-typed line, indentation decides. */
export function slotAt(file: ParsedFile, offset: number): Slot | undefined {
  return new Finder(file.text, offset).in(file.document.root, fileShapes[file.kind], false);
}

class Finder {
  readonly #text: string;
  readonly #offset: number;
  readonly #line: number;
  readonly #indent: number;
  readonly #trail: Slot['trail'][number][] = [];

  constructor(text: string, offset: number) {
    this.#text = text;
    this.#offset = offset;
    this.#line = lineStart(text, offset);
    this.#indent = Math.min(skipSpaces(text, this.#line), offset) - this.#line;
  }

  in(node: YamlNode | undefined, shape: Shape | undefined, inBrackets: boolean): Slot | undefined {
    if (!shape) return undefined;
    if (!node || node.kind === 'scalar') return { at: 'value', shape, node, trail: this.#trail, inBrackets };
    if (node.style === 'flow' && !this.#isInside(node)) return undefined;
    return node.kind === 'map' ? this.#inMap(node, shape) : this.#inList(node, shape);
  }

  #isInside({ start, end }: YamlNode): boolean {
    const isClosed = /[\]}]/.test(this.#text[end - 1] ?? '');
    return start < this.#offset && (this.#offset < end || (!isClosed && end >= this.#line));
  }

  #inMap(node: YamlMap, shape: Shape): Slot | undefined {
    const inBrackets = node.style === 'flow';
    const entry = node.written.findLast(({ key }) => key.start <= this.#offset);
    const asKey = { at: 'key', shape, node, trail: this.#trail, inBrackets } as const;
    if (entry && touches(entry.key, this.#offset)) return { ...asKey, entry };
    if (!entry || !this.#isInValueOf(entry, inBrackets)) return asKey;
    this.#trail.push({ node, key: entry.name });
    const map = mapShapeOf(shape, node);
    const isAlias = entry.value.start < entry.key.start;
    return isAlias
      ? undefined
      : this.in(entry.value, entry.name === '<<' ? shape : map && entryShapeOf(map, entry.name), inBrackets);
  }

  #isInValueOf({ key, slot, value }: YamlEntry, inBrackets: boolean): boolean {
    if (inBrackets) return !this.#text.slice(slot.end, Math.max(slot.end, this.#offset)).includes(',');
    if (key.start >= this.#line || (value.style === 'flow' && this.#offset < slot.end)) return true;
    const column = columnAt(this.#text, key.start);
    return this.#indent > column || (this.#indent === column && this.#text[this.#line + column] === '-');
  }

  #inList(node: YamlList, shape: Shape): Slot | undefined {
    const inBrackets = node.style === 'flow';
    const startOf = (index: number) =>
      inBrackets ? node.slots[index]!.start : this.#text.lastIndexOf('-', node.slots[index]!.start - 1) + 1;
    const index = node.slots.findLastIndex((_, at) => startOf(at) <= this.#offset);
    const slot = node.slots[index];
    const isInItem =
      slot &&
      (inBrackets
        ? !this.#text.slice(slot.end, Math.max(slot.end, this.#offset)).includes(',')
        : startOf(index) > this.#line || this.#indent >= columnAt(this.#text, startOf(index)));
    if (!isInItem && !inBrackets) return this.in(undefined, shape, false);
    this.#trail.push({ node });
    const item = isInItem ? node.items[index] : undefined;
    return item && slot && item.start < slot.start ? undefined : this.in(item, itemShapeOf(shape), inBrackets);
  }
}

/** The innermost object of the model around a slot. */
export function ownerOf(file: ParsedFile, { trail, node }: Slot): ModelNode | undefined {
  // An object that is too faulty to keep is still known to the names in it.
  const site = file.names.find((each) => each.node === node);
  if (site) return site.owner;
  const keys = new Map<YamlNode | undefined, string | undefined>([
    [node, ''],
    ...trail.map((step) => [step.node, step.key] as const),
  ]);
  let owner: ModelNode | undefined;
  for (let inner: ModelNode | undefined = file.model; inner;) {
    owner = inner;
    inner = modelsIn(Reflect.get(owner, keys.get(owner.$node) ?? '')).find((child) => keys.has(child.$node));
  }
  return owner;
}

function modelsIn(value: unknown): ModelNode[] {
  if (Array.isArray(value)) return value.flatMap(modelsIn);
  if (typeof value !== 'object' || value === null) return [];
  if ('$shape' in value) return [value as ModelNode];
  return 'key' in value && 'value' in value ? modelsIn(value.value) : [];
}
