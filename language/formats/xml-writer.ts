import { describe } from '../values/error.ts';
import { isList, isObject, toText, type Value, type ValueObject } from '../values/value.ts';
import { FormatError } from './error.ts';

export interface XmlOptions {
  /** Prefix to URI, declared on the root. The prefix `""` is the default namespace. */
  readonly namespaces?: Readonly<Record<string, string>> | undefined;
}

const references: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;' };

/** What XML 1.0 cannot hold, even as a reference. */
const illegal = /[^\t\n\r -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/u;
const needsCare = /[^ !#-%(-;=?-\uD7FF]/;

const nameStart = String.raw`A-Za-z_\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u02FF\u0370-\u037D\u037F-\u1FFF\u2070-\u218F\u2C00-\u2FEF\u3001-\uD7FF\uF900-\uFDCF\uFDF0-\uFFFD\u{10000}-\u{EFFFF}`;
const plainName = String.raw`[${nameStart}][\u0300-\u036F${nameStart}\d.\u00B7\u203F\u2040-]*`;
const qualifiedName = new RegExp(`^${plainName}(?::${plainName})?$`, 'u');

/** The text itself, if XML can hold it. */
export function legalInXml(text: string): string {
  const code = illegal.exec(text)?.[0].charCodeAt(0);
  if (code === undefined) return text;
  throw new FormatError(`XML cannot hold the character U+${code.toString(16).toUpperCase().padStart(4, '0')}`);
}

function reference(character: string): string {
  return references[character] ?? `&#${character.charCodeAt(0)};`;
}

const inAttribute = /[&<>"'\t\n\r]/g;
const inContent = /[&<>\r]/g;

/** A text as it would stand in an attribute and in an element, whether or not XML can hold it. */
export function withReferences(text: string): string[] {
  return [inAttribute, inContent].map((special) => text.replace(special, reference));
}

/** Safe in an element and in an attribute, where a parser would turn a bare tab or line break into a space. */
export function escapeXml(text: string): string {
  return needsCare.test(text) ? legalInXml(text).replace(inAttribute, reference) : text;
}

function escapeContent(text: string): string {
  return needsCare.test(text) ? legalInXml(text).replace(inContent, reference) : text;
}

/** Writes an object with one key, the root element, in the shape that `parseXml` gives. */
export function writeXml(value: Value, { namespaces = {} }: XmlOptions = {}): string {
  const [root, ...others] = isObject(value) ? Object.entries(value) : [];
  if (!root || others.length > 0 || isList(root[1])) {
    const found = root ? (others.length > 0 ? `${others.length + 1} keys` : 'a list of roots') : describe(value);
    throw new FormatError(`XML needs one root element, so wrap the value as in \`{ order: … }\`; got ${found}`);
  }
  const [name, content] = root;
  const declarations = Object.entries(namespaces).map(([prefix, uri]) => [prefix ? `@xmlns:${prefix}` : '@xmlns', uri]);
  const fields = isObject(content) ? content : { '#text': content };
  return element(name, { ...Object.fromEntries(declarations), ...fields }, []);
}

function element(name: string, value: Value, ancestors: ValueObject[]): string {
  if (isList(value)) throw new FormatError(`XML cannot hold a list directly inside the list \`${name}\``);
  if (!isObject(value)) return tag(checkedName(name, ancestors), '', escapeContent(toText(value)));
  ancestors.push(value);
  let attributes = '';
  let content = '';
  for (const key of Object.keys(value)) {
    const field = value[key] ?? null;
    if (key.startsWith('@')) {
      if (field !== null) attributes += ` ${checkedName(key.slice(1), ancestors)}="${escapeXml(toText(field))}"`;
    } else if (key === '#text') {
      content += escapeContent(toText(field));
    } else if (isList(field)) {
      for (const item of field) content += element(key, item, ancestors);
    } else {
      content += element(key, field, ancestors);
    }
  }
  checkedName(name, ancestors);
  ancestors.pop();
  return tag(name, attributes, content);
}

function tag(name: string, attributes: string, content: string): string {
  return content === '' ? `<${name}${attributes}/>` : `<${name}${attributes}>${content}</${name}>`;
}

function checkedName(name: string, ancestors: readonly ValueObject[]): string {
  if (!qualifiedName.test(name)) throw new FormatError(`XML cannot have ${describe(name)} as a name`);
  const colon = name.indexOf(':');
  if (colon < 0) return name;
  const prefix = name.slice(0, colon);
  if (prefix === 'xml' || prefix === 'xmlns' || ancestors.some((fields) => fields[`@xmlns:${prefix}`])) return name;
  throw new FormatError(`The prefix of \`${name}\` is not declared: add \`${prefix}\` to \`namespaces\``);
}
