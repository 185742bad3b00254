import type { TextEdit } from '../source/span.ts';
import { insertChildren, removeElement, setText, wrapped, type NewElement } from '../source/xml-edit.ts';
import { childOf, descendantOf, elementAt, prefixOf, type XmlElement } from '../source/xml-tree.ts';
import { escapeXml } from '../formats/xml-writer.ts';
import { spanOfField, type Diagram, type Field, type Item } from './diagram.ts';
import { idSpaces } from './estate.ts';
import { itemKinds, type ItemKind } from './items.ts';
import { coreNamespace, toolsNamespace } from './recognise.ts';

// Each function gives the edits for one change to one version of a file. Read the file again before the next.

export interface Position {
  readonly x: number;
  readonly y: number;
}

/** By tag. A field that may repeat takes a list. */
export type FieldValues = Readonly<Record<string, string | readonly string[] | undefined>>;

export function changeField(field: Field, value: string): TextEdit {
  const { file, node } = field;
  return 'text' in node ? setText(file, node, value) : { ...spanOfField(field), text: escapeXml(value) };
}

/** Sets a field, adding it and its wrappers if need be. An empty value removes it. */
export function setField(item: Item, tag: string, value: string): TextEdit[] {
  const own = item.fields.find((field) => field.tag === tag && field.file === item.file);
  if (own) return [value === '' ? removeField(item, own) : changeField(own, value)];
  if (value === '') return [];
  const empty = childOf(deepestWrapper(item, tag).parent, tag);
  return [empty?.children.length === 0 ? setText(item.file, empty, value) : addField(item, tag, value)];
}

/** Adds a field, such as one more output, after those that are declared before it. */
export function addField(item: Item, tag: string, value: string): TextEdit {
  const { document } = item.file;
  const sibling = item.fields.findLast((field) => field.tag === tag && field.file === item.file);
  const entry = sibling && entryOf(sibling);
  if (sibling && entry?.parent)
    return insertChildren(document, entry.parent, [shapedLike(entry, sibling, value)], entry);
  const { parent, missing } = deepestWrapper(item, tag);
  const order = Object.keys(itemKinds[item.kind].fields);
  const earlier = order.slice(0, order.indexOf(tag));
  const after = parent.children.findLast(({ local }) => earlier.includes(local));
  return insertChildren(document, parent, wrapped(missing, [fieldElement(tag, value)]), after);
}

export function removeField(item: Item, field: Field): TextEdit {
  return removeElement(item.file.document, entryOf(field) ?? item.element);
}

export function removeItem({ file, element }: Item): TextEdit {
  return removeElement(file.document, element);
}

/** Adds an item after the last of its kind, or in its section. `tag` picks among the tags of its kind. */
export function addItem(
  diagram: Diagram,
  kind: ItemKind,
  values: FieldValues,
  options: { position?: Position; tag?: string } = {},
): TextEdit {
  const { tags, section, fields } = itemKinds[kind];
  const { document, items } = diagram;
  const sibling =
    items.findLast((item) => item.kind === kind && item.element.parent) ??
    items.findLast((item) => itemKinds[item.kind].section === section && !item.owner && item.element.parent);
  const model = (sibling ?? items[0])?.element ?? document.root!;
  const content: NewElement[] = [];
  for (const [tag, { within = [] }] of Object.entries(fields)) {
    for (const value of [values[tag] ?? []].flat()) if (value !== '') put(content, within, fieldElement(tag, value));
  }
  if (options.position) content.push(uiSettings(diagram, kind, model, options.position));
  const parent = sibling?.element.parent ?? descendantOf(document.root, section) ?? sectionsParent(diagram);
  const declaration = `xmlns:${prefixOf(model)}`.slice(0, -1);
  // The prefix may be declared on each item, where a new one cannot see it.
  const attributes = declared(parent, coreNamespace) === undefined ? { [declaration]: coreNamespace } : {};
  const element = { name: prefixOf(model) + (options.tag ?? tags[0]), attributes, content };
  const isNewSection = !sibling && parent.local !== section && items[0]?.element.parent !== parent;
  return insertChildren(document, parent, wrapped(isNewSection ? [section] : [], [element]), sibling?.element);
}

/** Adds a connection with the next free number. Ask `linkKindBetween` first. */
export function addConnection(diagram: Diagram, from: Item, to: Item, values: FieldValues = {}): TextEdit {
  const last = diagram.items.reduce(
    (most, { kind, id }) => (kind === 'connection' && /^\d{1,15}$/.test(id) ? Math.max(most, Number(id)) : most),
    0,
  );
  const typeOf = ({ kind }: Item) => (kind === 'provider' ? 'SERVICE' : idSpaces[kind]);
  const ends = { fromId: from.id, fromType: typeOf(from), toId: to.id, toType: typeOf(to) };
  return addItem(diagram, 'connection', { connectionId: String(last + 1), ...ends, ...values });
}

export function moveItem(item: Item, position: Position): TextEdit[] {
  const { file, element } = item;
  const settings = childOf(element, 'uiSettings');
  const fresh = uiSettings(file, item.kind, element, position);
  if (!settings) return [insertChildren(file.document, element, [fresh])];
  const holder =
    (descendantOf(settings, 'x') ?? descendantOf(settings, 'y'))?.parent ?? childOf(settings, 'constraint');
  if (!holder) return [insertChildren(file.document, settings, [constraint(element, position, true)])];
  const missing = coordinates(position).filter(({ name }) => !childOf(holder, name));
  return [
    ...coordinates(position).flatMap(({ name, content }) =>
      holder.children.filter(({ local }) => local === name).map((axis) => setText(file, axis, content)),
    ),
    ...(missing.length > 0 ? [insertChildren(file.document, holder, missing)] : []),
  ];
}

/** The element that stands for a field in its list. A variable's name may lie deeper. */
function entryOf({ tag, node, file }: Field): XmlElement | undefined {
  let element = elementAt(file.document.root, node.start + 1);
  if (tag === 'variable') while (element && element.parent?.local !== 'variables') element = element.parent;
  return element;
}

function shapedLike(entry: XmlElement, { node }: Field, value: string): NewElement {
  if (node === entry) return { name: entry.name, content: value };
  if ('text' in node) return { name: entry.name, content: [{ name: node.name, content: value }] };
  return { name: entry.name, attributes: { [node.name]: value } };
}

function fieldElement(name: string, value: string): NewElement {
  if (name !== 'variable') return { name, content: value };
  return {
    name,
    content: [
      { name: 'name', content: value },
      { name: 'type', content: 'String' },
    ],
  };
}

function deepestWrapper({ kind, element }: Item, tag: string): { parent: XmlElement; missing: readonly string[] } {
  const within = itemKinds[kind].fields[tag]?.within ?? [];
  const depth = within.findLastIndex((wrapper) => descendantOf(element, wrapper));
  return { parent: depth < 0 ? element : descendantOf(element, within[depth]!)!, missing: within.slice(depth + 1) };
}

function put(content: NewElement[], [wrapper, ...deeper]: readonly string[], element: NewElement): void {
  if (wrapper === undefined) return void content.push(element);
  if (!content.some(({ name }) => name === wrapper)) content.push({ name: wrapper, content: [] });
  put(content.find(({ name }) => name === wrapper)!.content as NewElement[], deeper, element);
}

function sectionsParent({ items, document }: Diagram): XmlElement {
  return items[0]?.element.parent?.parent ?? document.root!;
}

/** The prefix, with its colon, that stands for a namespace at an element. */
function declared(element: XmlElement | undefined, namespace: string): string | undefined {
  if (!element) return undefined;
  const name = element.attributes.find(
    (attribute) => attribute.name.startsWith('xmlns') && attribute.value === namespace,
  )?.name;
  return name === undefined ? declared(element.parent, namespace) : `${name}:`.slice('xmlns:'.length);
}

const xsi = { 'xmlns:xsi': 'http://www.w3.org/2001/XMLSchema-instance' };

function uiSettings({ document }: Diagram, kind: ItemKind, model: XmlElement, position: Position): NewElement {
  const { uiType } = itemKinds[kind];
  const tools = declared(document.root, toolsNamespace);
  const type = uiType && {
    'xsi:type': (tools ?? 'tools:') + uiType,
    ...(tools === undefined && { 'xmlns:tools': toolsNamespace }),
  };
  return { name: 'uiSettings', attributes: { ...type, ...xsi }, content: [constraint(model, position, false)] };
}

function constraint(model: XmlElement, position: Position, declaresXsi: boolean): NewElement {
  const attributes = { 'xsi:type': `${prefixOf(model)}UIPositionConstraint`, ...(declaresXsi && xsi) };
  return { name: 'constraint', attributes, content: coordinates(position) };
}

function coordinates(position: Position): { name: string; content: string }[] {
  return (['x', 'y'] as const).map((name) => ({ name, content: String(Math.round(position[name])) }));
}
