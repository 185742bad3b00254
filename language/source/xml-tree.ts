import { touches, type Span } from './span.ts';

/** Spans from its `<` to the `>` of its end tag. */
export interface XmlElement extends Span {
  /** As written, with any prefix. */
  readonly name: string;
  readonly local: string;
  /** Empty if it has none, or if its prefix is not declared. */
  readonly namespace: string;
  readonly parent: XmlElement | undefined;
  /** Namespace declarations too. */
  readonly attributes: readonly XmlAttribute[];
  readonly children: readonly XmlElement[];
  /** Its own text and CDATA, decoded and untrimmed. Blank runs beside child elements are left out. */
  readonly text: string;
  /** What lies between the tags. For `<a/>`, both are its end. */
  readonly contentStart: number;
  readonly contentEnd: number;
}

/** Spans from its name to its closing quote. */
export interface XmlAttribute extends Span {
  readonly name: string;
  readonly local: string;
  /** Decoded. */
  readonly value: string;
  /** What lies between the quotes. */
  readonly contentStart: number;
  readonly contentEnd: number;
}

export function childOf(element: XmlElement | undefined, local: string): XmlElement | undefined {
  return element?.children.find((child) => child.local === local);
}

/** The least deep element of that name below this one. */
export function descendantOf(element: XmlElement | undefined, local: string): XmlElement | undefined {
  for (let level = element?.children ?? []; level.length > 0; level = level.flatMap(({ children }) => children)) {
    const found = level.find((child) => child.local === local);
    if (found) return found;
  }
  return undefined;
}

/** By its name without a prefix. */
export function attributeOf(element: XmlElement | undefined, local: string): XmlAttribute | undefined {
  return element?.attributes.find((attribute) => attribute.local === local && !attribute.name.startsWith('xmlns:'));
}

/** The name in the start tag. */
export function nameSpan({ start, name }: XmlElement): Span {
  return { start: start + 1, end: start + 1 + name.length };
}

/** With its colon, or empty. */
export function prefixOf({ name, local }: XmlElement): string {
  return name.slice(0, -local.length);
}

/** The innermost element at an offset. */
export function elementAt(root: XmlElement | undefined, offset: number): XmlElement | undefined {
  let found = root && touches(root, offset) ? root : undefined;
  for (let inner = found; inner; inner = inner.children.find(({ start, end }) => start < offset && offset < end)) {
    found = inner;
  }
  return found;
}

const markup = /<!--[^]*?-->|<\?[^]*?\?>|<!\[CDATA\[|&[^;]*;|\r\n/y;

/** Where a part of the decoded text of an attribute, or of an element with no children, stands in the file. */
export function spanInContent(text: string, node: XmlElement | XmlAttribute, inner: Span): Span {
  const raw = text.slice(node.contentStart, node.contentEnd);
  if (!/[<&\r]/.test(raw)) return { start: node.contentStart + inner.start, end: node.contentStart + inner.end };
  const units = unitsOf(raw);
  const start = units[inner.start]?.start ?? units.at(-1)?.end ?? 0;
  const end = inner.end > inner.start ? (units[inner.end - 1]?.end ?? raw.length) : start;
  return { start: node.contentStart + start, end: node.contentStart + end };
}

/** The source of each UTF-16 unit of the decoded text. */
function unitsOf(raw: string): Span[] {
  const units: Span[] = [];
  for (let start = 0; start < raw.length;) {
    markup.lastIndex = start;
    const piece = markup.exec(raw)?.[0] ?? raw.charAt(start);
    let end = start + piece.length;
    if (piece === '<![CDATA[') {
      const close = raw.includes(']]>', end) ? raw.indexOf(']]>', end) : raw.length;
      for (; end < close; end++) if (!raw.startsWith('\r\n', end)) units.push({ start: end, end: end + 1 });
      end += ']]>'.length;
    } else if (!piece.startsWith('<')) {
      units.push({ start, end });
      if (piece.startsWith('&#') && Number(`0${piece.slice(2, -1)}`) > 0xffff) units.push({ start, end });
    }
    start = end;
  }
  return units;
}
