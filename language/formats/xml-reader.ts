import { SaxesParser } from 'saxes';
import { limits } from '../limits.ts';
import type { Value, ValueObject } from '../values/value.ts';
import { FormatError } from './error.ts';

type Fields = Record<string, Value>;

interface OpenElement {
  readonly parent: OpenElement | undefined;
  readonly depth: number;
  fields: Fields | undefined;
  hasChildren: boolean;
  text: string;
}

const maxDepth = limits.dataDepth.value;

/**
 * Reads XML as an object that includes the root. Prefixes are dropped, attributes are `@name`, text beside them or
 * beside children is `#text`, and a repeated element is a list. Only XML's own five entities are known.
 */
export function parseXml(text: string): ValueObject {
  const parser = new SaxesParser();
  const document: Fields = {};
  let open: OpenElement = { parent: undefined, depth: 0, fields: document, hasChildren: false, text: '' };
  const fail = (cause: string): never => {
    throw new FormatError(cause, parser.line, Math.max(1, parser.column));
  };
  const addText = (piece: string) => {
    open.text += piece;
  };
  parser.on('error', ({ message }) => fail(`The XML is not well formed: ${message.replace(/^\d+:\d+: |\.$/g, '')}`));
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('opentag', ({ attributes }) => {
    if (open.depth === maxDepth) fail(`The XML is nested more than ${maxDepth} deep`);
    open = { parent: open, depth: open.depth + 1, fields: attributeFields(attributes), hasChildren: false, text: '' };
  });
  parser.on('closetag', ({ name }) => {
    const value = valueOf(open);
    open = open.parent ?? open;
    open.hasChildren = true;
    addChild((open.fields ??= {}), localName(name), value);
  });
  parser.write(text).close();
  return document;
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

function attributeFields(attributes: Record<string, string>): Fields | undefined {
  let fields: Fields | undefined;
  for (const name in attributes) {
    if (name === 'xmlns' || name.startsWith('xmlns:')) continue;
    fields ??= {};
    const local = localName(name);
    // `xsi:type` beside `type` keeps its prefix, so that neither is lost.
    const taken = local !== name && (local in attributes || `@${local}` in fields);
    fields[`@${taken ? name : local}`] = attributes[name] ?? '';
  }
  return fields;
}

function valueOf({ fields, hasChildren, text }: OpenElement): Value {
  if (!fields) return text;
  if (text !== '' && (!hasChildren || /[^ \t\r\n]/.test(text))) fields['#text'] = text;
  return fields;
}

function addChild(fields: Fields, name: string, value: Value): void {
  if (Object.hasOwn(fields, name)) {
    const earlier = fields[name] ?? null;
    if (Array.isArray(earlier)) earlier.push(value);
    else fields[name] = [earlier, value];
  } else if (name === '__proto__') {
    Object.defineProperty(fields, name, { value, enumerable: true, writable: true, configurable: true });
  } else {
    fields[name] = value;
  }
}
