import { Lines } from '../../source/lines.ts';
import { parseXmlSource } from '../../source/xml-parse.ts';
import type { XmlElement } from '../../source/xml-tree.ts';
import { ImportError, type SourceText } from '../result.ts';

/** The element has no counterpart. The message names the part at fault in a few words, or is empty. */
export class Untranslatable extends Error {}

interface XmlFile extends SourceText {
  readonly lines: Lines;
}

/** An element of the original. It remembers what has been read, so that nothing is left out unnoticed. */
export class Element {
  readonly xml: XmlElement;
  readonly file: XmlFile;
  readonly children: readonly Element[];
  readonly #readAttributes = new Set<string>();
  /** `settled` once all that is in it has been accounted for. */
  #state: 'unread' | 'read' | 'settled' = 'unread';

  constructor(xml: XmlElement, file: XmlFile) {
    this.xml = xml;
    this.file = file;
    this.children = xml.children.map((child) => new Element(child, file));
  }

  get name(): string {
    return this.xml.local;
  }

  get place(): string {
    return `${this.file.name}:${this.file.lines.positionAt(this.xml.start).line + 1}`;
  }

  get text(): string {
    return this.read().xml.text.trim();
  }

  /** As it is written, less its indentation. */
  get original(): string {
    const { start, end } = this.xml;
    const [first = '', ...rest] = this.file.text.slice(start, end).split(/\r\n?|\n/);
    const indent = new RegExp(`^[ \\t]{0,${Math.min(this.file.lines.positionAt(start).column, 1000)}}`);
    return [first, ...rest.map((line) => line.replace(indent, ''))].map((line) => line.trimEnd()).join('\n');
  }

  /** A copy in the same place of its file, where each match stands for what `fill` gives for its group, if anything. */
  rewritten(pattern: RegExp, fill: (group: string) => string | undefined): Element {
    const { name, text } = this.file;
    const { start, end } = this.xml;
    const escaped = (value: string | undefined) => value?.replace(/[<>&"'\n]/g, (each) => `&#${each.charCodeAt(0)};`);
    const filled = text.slice(start, end).replace(pattern, (whole, group: string) => escaped(fill(group)) ?? whole);
    const root = readXml({ name, text: text.slice(0, start) + filled + text.slice(end) });
    return [root, ...root.descendants()].find(({ xml }) => xml.start === start)!;
  }

  read(): this {
    if (this.#state === 'unread') this.#state = 'read';
    return this;
  }

  settle(): this {
    this.#state = 'settled';
    return this;
  }

  /** An attribute without a prefix. */
  get(name: string): string | undefined {
    this.read().#readAttributes.add(name);
    return this.xml.attributes.find((attribute) => attribute.name === name)?.value;
  }

  required(name: string): string {
    const value = this.get(name);
    if (value === undefined) throw new Untranslatable(`no ${name}`);
    return value;
  }

  is(name: string): boolean {
    return this.get(name)?.trim().toLowerCase() === 'true';
  }

  all(...names: string[]): Element[] {
    return this.children.filter((child) => names.includes(child.name)).map((child) => child.read());
  }

  child(...names: string[]): Element | undefined {
    return this.children.find((child) => names.includes(child.name))?.read();
  }

  /** The children that are not just notes for readers. */
  get parts(): Element[] {
    return this.children.filter(({ name }) => name !== 'description' && name !== 'annotations');
  }

  descendants(): Element[] {
    return this.children.flatMap((child) => [child, ...child.descendants()]);
  }

  /** What nothing has read, here and below: whole elements, and attributes of the others. */
  unread(): { element: Element; attribute?: string }[] {
    const attributes = this.xml.attributes
      .filter(({ name, value }) => value !== '' && !/^xmlns$|:/.test(name) && !this.#readAttributes.has(name))
      .map(({ name }) => ({ element: this, attribute: name }));
    return [...attributes, ...this.parts.flatMap((child) => child.leftover())];
  }

  /** The same, unless it is settled, or has not been read at all. */
  leftover(): { element: Element; attribute?: string }[] {
    return this.#state === 'unread' ? [{ element: this }] : this.#state === 'read' ? this.unread() : [];
  }
}

export function readXml({ name, text }: SourceText): Element {
  const { root, problems } = parseXmlSource(text);
  const lines = new Lines(text);
  const [problem] = problems;
  if (!/^\s*</.test(text)) throw new ImportError(`${name} is ${text.trim() ? 'not XML in UTF-8' : 'empty'}.`);
  if (problem || !root) {
    const line = lines.positionAt(problem?.start ?? 0).line + 1;
    throw new ImportError(`${name}:${line} is not well-formed XML. ${problem?.message ?? 'It has no element.'}`);
  }
  const damaged = text.indexOf('\ufffd');
  if (damaged >= 0)
    throw new ImportError(`${name}:${lines.positionAt(damaged).line + 1} is not in UTF-8. Save the file as UTF-8.`);
  return new Element(root, { name, text, lines });
}
