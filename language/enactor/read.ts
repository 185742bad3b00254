import type { SourceFile } from '../source/span.ts';
import { parseXmlSource } from '../source/xml-parse.ts';
import { attributeOf, childOf, descendantOf, type XmlAttribute, type XmlElement } from '../source/xml-tree.ts';
import {
  fieldOf,
  type Diagram,
  type EnactorFile,
  type Field,
  type Item,
  type Pair,
  type PropertiesFile,
} from './diagram.ts';
import { itemKindOfTag, itemKinds, type ItemKind } from './items.ts';
import { coreNamespace } from './recognise.ts';

/** For a file that looks like one. Its items may lie beyond a fault. */
export function isDiagram({ items, document }: Diagram): boolean {
  return items.length > 0 || document.problems.length > 0;
}

export function readDiagram({ path, text }: SourceFile): Diagram {
  const items: Item[] = [];
  const file: Diagram = { kind: 'diagram', path, text, document: parseXmlSource(text), items };
  function search(element: XmlElement, owner: Item | undefined): void {
    const kind = kindOf(element);
    const item = kind && readItem(kind, element, file, owner);
    if (item) items.push(item);
    if (item && kind !== 'group' && kind !== 'service') return;
    for (const child of element.children) search(child, item ?? owner);
  }
  if (file.document.root) search(file.document.root, undefined);
  return file;
}

export function readProperties({ path, text }: SourceFile): PropertiesFile {
  const document = parseXmlSource(text);
  const properties = new Map<string, Pair>();
  const file: PropertiesFile = { kind: 'properties', path, text, document, properties };
  function search(element: XmlElement): void {
    const pair = element.local === 'coreProperty' ? readPair(file, element) : undefined;
    if (pair) properties.set(pair.name.value, pair);
    else element.children.forEach(search);
  }
  if (document.root) search(document.root);
  return file;
}

/** The `headers` or `queryParams` of an item's endpoint. */
export function pairsOf(item: Item, list: 'headers' | 'queryParams'): Pair[] {
  return descendantOf(item.endpoint, list)?.children.flatMap((entry) => readPair(item.file, entry) ?? []) ?? [];
}

/** The values of an item that hold `${…}` or `#{…}`. */
export function templatesOf(item: Item): Field[] {
  const { fields } = itemKinds[item.kind];
  const pairs = item.endpoint ? [...pairsOf(item, 'headers'), ...pairsOf(item, 'queryParams')] : [];
  const all = [...item.fields.filter(({ tag }) => fields[tag]!.template), ...pairs.flatMap(({ value }) => value ?? [])];
  return all.filter(({ value }) => value.includes('{'));
}

export function positionOf({ element }: Item): { x: number; y: number } | undefined {
  const settings = childOf(element, 'uiSettings');
  const [x = NaN, y = NaN] = ['x', 'y'].map((axis) => Number.parseFloat(descendantOf(settings, axis)?.text ?? ''));
  return Number.isFinite(x + y) ? { x, y } : undefined;
}

function kindOf(element: XmlElement): ItemKind | undefined {
  const kind = element.namespace === coreNamespace ? itemKindOfTag.get(element.local) : undefined;
  // Enactor sometimes gives a list the name of its members. An element with only text refers to an item.
  const isOther = childOf(element, element.local) || (element.children.length === 0 && element.text.trim() !== '');
  return kind && !isOther ? kind : undefined;
}

const pairLists = new Set(['headers', 'queryParams', 'requestTransformParams', 'responseTransformParams']);

function readItem(kind: ItemKind, element: XmlElement, file: Diagram, owner: Item | undefined): Item {
  const declared = itemKinds[kind].fields;
  const fields: Field[] = [];
  let endpoint: XmlElement | undefined;
  const wrappers = [element];
  for (const wrapper of wrappers) {
    for (const child of wrapper.children) {
      const { local } = child;
      if (local === 'endpointReference') endpoint ??= child;
      let field: Field | undefined;
      if (kind === 'queue' && wrapper.local === 'variables' && child.local !== 'variables')
        field = readVariable(file, child);
      else if (child.children.length === 0)
        field = Object.hasOwn(declared, local) ? readField(file, local, child) : undefined;
      else if (local !== 'uiSettings' && !pairLists.has(local) && !kindOf(child)) wrappers.push(child);
      if (field) fields.push(field);
    }
  }
  return {
    kind,
    file,
    element,
    id: fieldOf({ fields }, itemKinds[kind].idField)?.value ?? '',
    fields,
    endpoint,
    owner,
  };
}

function readField(file: EnactorFile, tag: string, node: XmlElement | XmlAttribute | undefined): Field | undefined {
  const value = node && ('text' in node ? node.text : node.value).trim();
  return node && value ? { tag, value, file, node } : undefined;
}

function partOf(element: XmlElement, local: string): XmlElement | XmlAttribute | undefined {
  return attributeOf(element, local) ?? descendantOf(element, local);
}

function readVariable(file: EnactorFile, element: XmlElement): Field | undefined {
  return readField(file, 'variable', partOf(element, 'name') ?? partOf(element, 'key') ?? element);
}

function readPair(file: EnactorFile, element: XmlElement): Pair | undefined {
  const name = readField(file, 'name', partOf(element, 'name') ?? partOf(element, 'key'));
  return name && { name, value: readField(file, 'value', partOf(element, 'value') ?? element) };
}
