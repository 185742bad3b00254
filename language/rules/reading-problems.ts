import type { Problem } from '../diagnostic.ts';
import { limits } from '../limits.ts';
import type { ParsedFile } from '../project/parsed-file.ts';
import { columnAt, lineStart } from '../source/lines.ts';
import { touches, type Span } from '../source/span.ts';
import { isLineDone, skipSpaces } from '../source/yaml-scan.ts';
import { holds, type FileView } from './model/file-view.ts';

/** The faults of syntax and shape, less those that are excluded or only follow from another. */
export function readingProblems({ document, problems, text }: ParsedFile, view: FileView): Problem[] {
  if (document.problems.length + problems.length === 0) return [];
  const isCutShort = cutShort(text, document.givenUp);
  const misread = new Set(
    document.problems.filter(({ code }) => code === 'unquoted-expression').map(({ start }) => start),
  );
  const shapeFaults = problems.filter(
    (problem) => !isCutShort(problem) && !(problem.code === 'invalid-value' && misread.has(problem.start)),
  );
  const counts = Map.groupBy(shapeFaults, ({ start }) => start);
  // A fault that is met more than once is also reached through an alias, which may not be excluded.
  const isExcluded = ({ start }: Span) =>
    (counts.get(start)?.length ?? 0) < 2 && view.excluded.some((span) => holds(span, start));
  return [
    ...document.problems.filter(
      (problem) => problem.code !== 'leading-zero' || !(counts.has(problem.start) || isExcluded(problem)),
    ),
    ...shapeFaults.filter((problem) => !isExcluded(problem)),
  ];
}

/** Tells whether a finding is in text that was given up on, or says that its parent lacks something. */
export function cutShort(text: string, givenUp: readonly Span[]): (problem: Problem) => boolean {
  // Each gap is an error, and the check ends before any that are past the limit.
  const gaps = givenUp.slice(0, limits.errorsInFile.value);
  const parents = new Set(gaps.flatMap(({ start }) => [lineStart(text, start), parentLine(text, start)]));
  return ({ code, start }) =>
    gaps.some((gap) => touches(gap, start)) ||
    (gaps.length > 0 && (code === 'missing-field' || code === 'invalid-value') && parents.has(lineStart(text, start)));
}

function parentLine(text: string, offset: number): number {
  const column = columnAt(text, skipSpaces(text, lineStart(text, offset)));
  let line = lineStart(text, offset);
  while (line > 0) {
    line = lineStart(text, line - 1);
    if (!isLineDone(text, line) && skipSpaces(text, line) - line < column) break;
  }
  return line;
}
