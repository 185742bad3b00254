import { nextLineStart } from './lines.ts';
import type { Span } from './span.ts';
import type { YamlScalar } from './yaml-tree.ts';

const escapeLengths: Record<string, number> = { x: 4, u: 6, U: 10 };
const blankEscape = /^\\(?:[ \ttnr]|(?:x|u00|U000000)(?:20|0[9aAdD]))/;
const isBlank = (char: string | undefined) => char === ' ' || char === '\t' || char === '\n' || char === '\r';
const alignments = new WeakMap<YamlScalar, Alignment>();

/** Where each unit of a decoded value starts and ends in the file. */
interface Alignment {
  readonly starts: number[];
  readonly ends: number[];
}

/** Maps a span of a scalar's decoded value to the file's text. */
export function spanInScalar(text: string, scalar: YamlScalar, inner: Span): Span {
  if (typeof scalar.value !== 'string') return { start: scalar.start, end: scalar.end };
  const content = contentOf(text, scalar);
  if (isVerbatim(scalar, scalar.value, content)) {
    const at = (offset: number) => Math.min(content.start + offset, content.end);
    return { start: at(inner.start), end: at(inner.end) };
  }
  const { starts, ends } = alignmentOf(text, scalar, scalar.value, content);
  const start = starts[inner.start] ?? content.end;
  return { start, end: inner.end > inner.start ? (ends[inner.end - 1] ?? content.end) : start };
}

/** Maps an offset in the file to the nearest one in a scalar's decoded value. */
export function offsetInScalar(text: string, scalar: YamlScalar, offset: number): number {
  const content = contentOf(text, scalar);
  if (typeof scalar.value !== 'string' || isVerbatim(scalar, scalar.value, content)) {
    return Math.max(0, Math.min(offset, content.end) - content.start);
  }
  const index = alignmentOf(text, scalar, scalar.value, content).ends.findIndex((end) => end > offset);
  return index < 0 ? scalar.value.trimEnd().length : index;
}

function contentOf(text: string, { style, start, end }: YamlScalar): Span {
  if (style === 'plain') return { start, end };
  if (style === 'single' || style === 'double') {
    const isClosed = end - start > 1 && text[end - 1] === text[start];
    return { start: start + 1, end: isClosed ? end - 1 : end };
  }
  return { start: Math.min(nextLineStart(text, start), end), end };
}

function isVerbatim({ style }: YamlScalar, value: string, content: Span): boolean {
  return style !== 'literal' && style !== 'folded' && value.length === content.end - content.start;
}

/** Decoding only drops or folds white space and resolves escapes, so the two texts can be walked side by side. */
function alignmentOf(text: string, scalar: YamlScalar, value: string, content: Span): Alignment {
  const known = alignments.get(scalar);
  if (known) return known;
  const starts: number[] = [];
  const ends: number[] = [];
  for (let at = content.start; at < content.end && starts.length < value.length;) {
    const [length, units] = pieceAt(text, at, scalar.style, value, starts.length);
    for (let unit = 0; unit < units; unit++) {
      starts.push(at);
      ends.push(at + length);
    }
    at += length;
  }
  alignments.set(scalar, { starts, ends });
  return { starts, ends };
}

/** The length of the next piece of source, and how many units of the value it gives. */
function pieceAt(text: string, at: number, style: YamlScalar['style'], value: string, done: number): [number, number] {
  const char = text[at];
  const wanted = value[done];
  if (style === 'single' && char === "'") return [2, 1];
  if (style === 'double' && char === '\\') {
    const letter = text[at + 1] ?? '';
    if (letter === '\n' || letter === '\r') return [nextLineStart(text, at) - at, 0];
    const length = escapeLengths[letter] ?? 2;
    if (!isBlank(wanted) && blankEscape.test(text.slice(at, at + length))) return [length, 0];
    return [length, letter === 'U' && value.codePointAt(done)! > 0xffff ? 2 : 1];
  }
  if (!isBlank(char)) return [1, 1];
  return [1, char === wanted || (char === '\n' && isBlank(wanted)) ? 1 : 0];
}
