import { SaxesParser } from 'saxes';
import type { Problem } from '../diagnostic.ts';
import { limits } from '../limits.ts';
import { explainXmlError, xmlProblem } from './xml-errors.ts';
import { nameSpan, type XmlAttribute, type XmlElement } from './xml-tree.ts';

export interface XmlDocument {
  readonly text: string;
  /** After a fault it holds what came before, and the elements that were open run to the end of the text. */
  readonly root: XmlElement | undefined;
  /** At most one: reading stops at the first. */
  readonly problems: readonly Problem[];
}

type Open = { -readonly [Key in keyof XmlElement]: XmlElement[Key] };
type Namespaces = ReadonlyMap<string, string>;

const none: readonly never[] = [];
const stop = Symbol('stop');

/** Only XML's own five entities are known, and nothing outside the text is read. */
export function parseXmlSource(text: string): XmlDocument {
  if (text.length > limits.xmlSize.value) {
    const message = `The file has more than ${limits.xmlSize.value.toLocaleString('en')} characters. Split it.`;
    return { text, root: undefined, problems: [xmlProblem({ start: 0, end: 0 }, message)] };
  }
  return new TreeBuilder(text).build();
}

class TreeBuilder {
  readonly #text: string;
  // Namespaces are resolved here: it is quicker, and a pasted fragment may use a prefix that nothing declares.
  readonly #parser = new SaxesParser({ position: false });
  readonly #scopes: Namespaces[] = [new Map()];
  readonly #names = new Map<string, { name: string; prefix: string; local: string }>();
  readonly #problems: Problem[] = [];
  #root: XmlElement | undefined;
  #open: Open | undefined;
  #closed: XmlElement | undefined;
  #attributes: readonly XmlAttribute[] = none;
  /** The end of the latest tag. */
  #done = 0;

  constructor(text: string) {
    this.#text = text;
  }

  build(): XmlDocument {
    const parser = this.#parser;
    const addText = (piece: string) => this.#addText(piece);
    parser.on('attribute', ({ name, value }) => this.#addAttribute(name, value));
    parser.on('opentag', ({ name }) => this.#begin(name));
    parser.on('closetag', ({ isSelfClosing }) => this.#finish(isSelfClosing));
    parser.on('text', addText);
    parser.on('cdata', addText);
    parser.on('error', ({ message }) => {
      const offset = Math.min(parser.position, this.#text.length);
      this.#fail(
        explainXmlError(message, {
          text: this.#text,
          offset,
          done: this.#done,
          open: this.#open,
          closed: this.#closed,
        }),
      );
    });
    try {
      parser.write(this.#text).close();
    } catch (error) {
      if (error !== stop) throw error;
    }
    return { text: this.#text, root: this.#root, problems: this.#problems };
  }

  #fail(problem: Problem): never {
    this.#problems.push(problem);
    throw stop;
  }

  /** Shares one copy of each name, which makes comparing them quick. */
  #split(name: string) {
    let parts = this.#names.get(name);
    if (!parts) {
      const colon = name.indexOf(':');
      this.#names.set(
        name,
        (parts = { name, prefix: name.slice(0, Math.max(colon, 0)), local: name.slice(colon + 1) }),
      );
    }
    return parts;
  }

  #addAttribute(written: string, value: string): void {
    const { name, local } = this.#split(written);
    const end = this.#parser.position;
    const quote = this.#text.lastIndexOf(this.#text.charAt(end - 1), end - 2);
    const start = this.#text.lastIndexOf(name, quote - name.length);
    if (this.#attributes === none) this.#attributes = [];
    (this.#attributes as XmlAttribute[]).push({
      start,
      end,
      name,
      local,
      value,
      contentStart: quote + 1,
      contentEnd: end - 1,
    });
  }

  #begin(written: string): void {
    const { name, prefix, local } = this.#split(written);
    const { length } = this.#text;
    const parent = this.#open;
    const attributes = this.#attributes;
    const scope = withDeclared(this.#scopes[this.#scopes.length - 1]!, attributes);
    const contentStart = (this.#done = this.#parser.position);
    const element: Open = {
      start: this.#text.lastIndexOf('<', contentStart - 1),
      end: length,
      name,
      local,
      namespace: scope.get(prefix) ?? '',
      parent,
      attributes,
      children: none,
      text: '',
      contentStart,
      contentEnd: length,
    };
    if (this.#scopes.push(scope) > limits.xmlDepth.value + 1) {
      this.#fail(xmlProblem(nameSpan(element), `Elements are nested more than ${limits.xmlDepth.value} deep.`));
    }
    if (!parent) this.#root = element;
    else if (parent.children !== none) (parent.children as XmlElement[]).push(element);
    else {
      parent.children = [element];
      if (isBlank(parent.text)) parent.text = '';
    }
    this.#attributes = none;
    this.#open = element;
  }

  #finish(isSelfClosing: boolean): void {
    const element = this.#open!;
    element.end = this.#done = this.#parser.position;
    element.contentEnd = isSelfClosing ? element.end : this.#text.lastIndexOf('<', element.end - 1);
    this.#scopes.pop();
    this.#closed = element;
    this.#open = element.parent;
  }

  #addText(piece: string): void {
    const element = this.#open;
    if (element && (element.children === none || !isBlank(piece))) element.text += piece;
  }
}

function isBlank(text: string): boolean {
  return text.trim() === '';
}

function withDeclared(scope: Namespaces, attributes: readonly XmlAttribute[]): Namespaces {
  let own: Map<string, string> | undefined;
  for (const { name, value } of attributes) {
    if (name === 'xmlns' || name.startsWith('xmlns:')) (own ??= new Map(scope)).set(name.slice('xmlns:'.length), value);
  }
  return own ?? scope;
}
