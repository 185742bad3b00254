import { escapeXml } from '../formats/xml-writer.ts';
import { lineEnd, lineEndingOf, lineStart, nextLineStart } from './lines.ts';
import type { TextEdit } from './span.ts';
import type { XmlDocument } from './xml-parse.ts';
import { prefixOf, spanInContent, type XmlElement } from './xml-tree.ts';

/** An element to write. A name with no prefix takes that of its parent. */
export interface NewElement {
  readonly name: string;
  readonly attributes?: Readonly<Record<string, string>>;
  readonly content?: string | readonly NewElement[];
}

/** Puts elements inside wrappers, outermost first. */
export function wrapped(wrappers: readonly string[], elements: readonly NewElement[]): readonly NewElement[] {
  return wrappers.reduceRight((content, name) => [{ name, content }], elements);
}

/** Sets the text of an element that has no children. Blanks and comments around the old text stay. */
export function setText({ text }: Pick<XmlDocument, 'text'>, element: XmlElement, value: string): TextEdit {
  const escaped = escapeText(value);
  if (isEmptyTag(element)) return opened(text, element, escaped);
  const start = element.text.length - element.text.trimStart().length;
  const span = spanInContent(text, element, { start, end: Math.max(start, element.text.trimEnd().length) });
  const hasCdata = text.slice(element.contentStart, element.contentEnd).includes('<![CDATA[');
  return { ...(hasCdata ? { start: element.contentStart, end: element.contentEnd } : span), text: escaped };
}

/** Adds children after one of those that are there, or last, with the file's indentation and line ending. */
export function insertChildren(
  document: XmlDocument,
  parent: XmlElement,
  elements: readonly NewElement[],
  after = parent.children.at(-1),
): TextEdit {
  const { text } = document;
  const unit = indentUnit(document);
  const lineBreak = lineEndingOf(text);
  const prefix = prefixOf(parent);
  const lines = (indent: string | undefined) =>
    elements.map((element) => write(element, prefix, indent === undefined ? '' : lineBreak + indent, unit)).join('');
  if (after) {
    // A comment at the end of the sibling's line stays with it.
    const rest = /^(?:[ \t]*<!--(?:(?!-->).)*-->)*[ \t]*$/.exec(text.slice(after.end, lineEnd(text, after.end)));
    const at = after.end + (rest?.[0].length ?? 0);
    return { start: at, end: at, text: lines(indentOf(text, after)) };
  }
  const indent = indentOf(text, parent);
  const content = indent === undefined ? lines(undefined) : lines(indent + unit) + lineBreak + indent;
  if (isEmptyTag(parent)) return opened(text, parent, content);
  const kept = text.slice(parent.contentStart, parent.contentEnd).trimEnd();
  return { start: parent.contentStart + kept.length, end: parent.contentEnd, text: content };
}

/** Removes an element, and its lines if it has them to itself. */
export function removeElement({ text }: XmlDocument, element: XmlElement): TextEdit {
  const { start, end } = element;
  const isAlone = indentOf(text, element) !== undefined && text.slice(end, lineEnd(text, end)).trim() === '';
  return isAlone
    ? { start: lineStart(text, start), end: nextLineStart(text, end), text: '' }
    : { start, end, text: '' };
}

/** Quotes need no escape between tags, and expressions are full of them. */
export function escapeText(value: string): string {
  return value.replace(/[^'"]+/g, escapeXml);
}

function write(
  { name, attributes = {}, content = '' }: NewElement,
  prefix: string,
  lead: string,
  unit: string,
): string {
  const tag = name.includes(':') ? name : prefix + name;
  const start =
    tag +
    Object.entries(attributes)
      .map(([key, value]) => ` ${key}="${escapeXml(value)}"`)
      .join('');
  if (content.length === 0) return `${lead}<${start}/>`;
  const inner =
    typeof content === 'string'
      ? escapeText(content)
      : content.map((child) => write(child, tag.slice(0, tag.indexOf(':') + 1), lead && lead + unit, unit)).join('') +
        lead;
  return `${lead}<${start}>${inner}</${tag}>`;
}

function isEmptyTag({ contentStart, end }: XmlElement): boolean {
  return contentStart === end;
}

function opened(text: string, { start, end, name }: XmlElement, content: string): TextEdit {
  return { start: start + text.slice(start, end - 2).trimEnd().length, end, text: `>${content}</${name}>` };
}

/** Undefined if the element does not begin its line. */
function indentOf(text: string, { start }: XmlElement): string | undefined {
  let at = start;
  while (text[at - 1] === ' ' || text[at - 1] === '\t') at--;
  return at === 0 || text[at - 1] === '\n' || text[at - 1] === '\r' ? text.slice(at, start) : undefined;
}

export function indentUnit({ text, root }: XmlDocument): string {
  const child = root?.children[0];
  return (child && indentOf(text, child)?.slice(indentOf(text, root)?.length)) ?? '    ';
}
