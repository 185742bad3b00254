import type { Problem, QuickFix } from '../diagnostic.ts';
import type { ParsedFile } from '../project/parsed-file.ts';
import { lineEndingOf, lineStart } from '../source/lines.ts';
import { touches } from '../source/span.ts';
import { withChildren } from '../source/yaml-errors.ts';
import { nodeAt, pathAt } from '../source/yaml-path.ts';
import { skipSpaces, skipTrivia } from '../source/yaml-scan.ts';

const comment = /(?<!\S)#[ \t]*millrace-ignore[ \t]+([\w-]+(?:(?:[ \t]*,[ \t]*|[ \t]+)[\w-]+)*)/g;

/** A comment covers the line that it ends, or else the next, and all that is indented under that line. */
export function silencer(text: string): (problem: Problem) => boolean {
  if (!text.includes('millrace-ignore')) return () => false;
  const silences = Array.from(text.matchAll(comment), ({ index, 1: codes = '' }) => ({
    codes: codes.split(/[ \t,]+/),
    span: withChildren(text, skipTrivia(text, lineStart(text, index))),
  }));
  return ({ code, start }) => silences.some(({ codes, span }) => touches(span, start) && codes.includes(code));
}

export function silenceFix({ text, document: { root } }: ParsedFile, { code, start }: Problem): QuickFix {
  // A comment cannot stand inside a value of several lines.
  const node = nodeAt(root, pathAt(root, start));
  const line = lineStart(text, node?.kind === 'scalar' ? Math.min(node.start, start) : start);
  const added = `${text.slice(line, skipSpaces(text, line))}# millrace-ignore ${code}${lineEndingOf(text)}`;
  return { title: `Ignore ${code} here`, edits: [{ start: line, end: line, text: added }] };
}
