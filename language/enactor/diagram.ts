import type { SourceFile, Span } from '../source/span.ts';
import type { XmlDocument } from '../source/xml-parse.ts';
import { nameSpan, spanInContent, type XmlAttribute, type XmlElement } from '../source/xml-tree.ts';
import { itemKinds, type ItemKind } from './items.ts';

/** One version of one diagram, read. It never changes. */
export interface Diagram extends SourceFile {
  readonly kind: 'diagram';
  readonly document: XmlDocument;
  /** In the order of the text. */
  readonly items: readonly Item[];
}

/** One version of an enactor.xml. */
export interface PropertiesFile extends SourceFile {
  readonly kind: 'properties';
  readonly document: XmlDocument;
  /** Of two with one name, the last counts. */
  readonly properties: ReadonlyMap<string, Pair>;
}

export type EnactorFile = Diagram | PropertiesFile;

/** A value that is not empty, with no blanks around it. */
export interface Field {
  /** Its name in the declaration of its item. */
  readonly tag: string;
  readonly value: string;
  readonly file: EnactorFile;
  readonly node: XmlElement | XmlAttribute;
}

/** A property, a header or a query parameter. */
export interface Pair {
  readonly name: Field;
  readonly value: Field | undefined;
}

export interface Item {
  readonly kind: ItemKind;
  readonly file: Diagram;
  readonly element: XmlElement;
  /** Empty if it has none. */
  readonly id: string;
  /** The declared fields that it has, the least deep first. Those that an extension inherits come last. */
  readonly fields: readonly Field[];
  readonly endpoint: XmlElement | undefined;
  /** The group or service that it stands in. */
  readonly owner: Item | undefined;
}

export function fieldOf(item: Pick<Item, 'fields'> | undefined, tag: string): Field | undefined {
  return item?.fields.find((field) => field.tag === tag);
}

export function fieldsOf(item: Item, tag: string): Field[] {
  return item.fields.filter((field) => field.tag === tag);
}

export function idField(item: Item): Field | undefined {
  return fieldOf(item, itemKinds[item.kind].idField);
}

/** What people call the item. */
export function labelOf(item: Item): string {
  return (fieldOf(item, 'name') ?? fieldOf(item, 'queueName'))?.value ?? item.id;
}

/** Where a field's value, or a part of it, stands in its file. */
export function spanOfField({ file, node, value }: Field, inner: Span = { start: 0, end: value.length }): Span {
  const lead = ('text' in node ? node.text : node.value).indexOf(value);
  return spanInContent(file.text, node, { start: lead + inner.start, end: lead + inner.end });
}

/** Where a fault of the whole item is reported: on its id, or else on its tag. */
export function spanOfId(item: Item): Span {
  const id = idField(item);
  return id ? spanOfField(id) : nameSpan(item.element);
}
