import { lineEnd, Lines, lineStart } from '../source/lines.ts';
import type { SourceFile, Span } from '../source/span.ts';
import type { Path, Place } from './graph.ts';

export type PlaceFinder = (path: Path, span: Span) => Place;

/** A thing that has its lines to itself owns them whole, so that a cursor in the margin or a comment finds it. */
export function placeFinder({ path: file, text }: SourceFile): PlaceFinder {
  const lines = new Lines(text);
  return (path, { start, end }) => {
    const [first, last] = [lineStart(text, start), lineEnd(text, end)];
    return {
      file,
      path,
      at: lines.positionAt(start),
      start: lines.positionAt(/^[\s-]*$/.test(text.slice(first, start)) ? first : start),
      end: lines.positionAt(/^\s*(#|$)/.test(text.slice(end, last)) ? last : end),
    };
  };
}
