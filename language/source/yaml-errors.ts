import type { YAMLException } from 'js-yaml';
import type { Problem } from '../diagnostic.ts';
import { columnAt, lineEnd, lineStart } from './lines.ts';
import type { Span } from './span.ts';
import { syntaxProblem } from './yaml-problems.ts';
import { matchEnd, skipSpaces, skipTrivia, trimmedEnd } from './yaml-scan.ts';

const misaligned = 'This line does not line up with those around it. Check its indentation.';
const messages: readonly (readonly [RegExp, string])[] = [
  [/^tab characters/, 'YAML is indented with spaces. Replace the tab.'],
  [/^deficient indentation/, 'A value that goes on over several lines must be indented more than its key.'],
  [/^missed comma/, 'A comma is missing before this, or the value before it needs quotes.'],
  [/but found ','/, 'There is no value before this comma. Remove it.'],
  [
    /escape sequence|hexadecimal|code point/,
    'This is not an escape that YAML knows. Write `\\\\`, or use single quotes.',
  ],
  [
    /non-printable|null byte|valid JSON character/,
    'A control character cannot stand here. Remove it, or escape it in double quotes.',
  ],
  [
    /expected ':'|multiline key|whitespace character is expected/,
    'A key needs a colon and a space after it, as in `name: value`.',
  ],
];
const token = /[^\s:,]+|[^\r\n]/y;

/** One of js-yaml's errors in plain words, and the text to leave out so that the rest can be read. */
export function explainError(text: string, { reason, mark }: YAMLException): { problem: Problem; skip: Span } {
  let at = Math.min(mark?.position ?? 0, text.length);
  // An error at the end of a line, or of the file, belongs to the last token.
  if (skipSpaces(text, at) >= lineEnd(text, at)) at = Math.max(0, trimmedEnd(text, 0, at) - 1);
  const line = lineStart(text, at);
  const first = skipSpaces(text, line);
  let message = messages.find(([pattern]) => pattern.test(reason))?.[1];
  if (text.slice(line, first).includes('\t')) {
    return { problem: syntaxProblem({ start: line, end: first }, messages[0]![1]), skip: withChildren(text, first) };
  }
  if (/escape sequence/.test(reason)) at--;
  if (!message && /^bad indentation|^end of the stream/.test(reason)) {
    // A line that is indented too far is read as more of the value above, up to its colon.
    if (text[at] === ':' && !/:\s/.test(text.slice(first, at))) at = first;
    message =
      at === first ? misaligned : 'Nothing more can follow on this line. Remove this, or put the value in quotes.';
  }
  const span = { start: at, end: Math.max(at, matchEnd(token, text, at)) };
  return {
    problem: syntaxProblem(span, message ?? `This is not valid YAML: ${reason}.`),
    skip: withChildren(text, first),
  };
}

/** A line from its first token, with the lines that are indented under it. */
export function withChildren(text: string, start: number): Span {
  const column = columnAt(text, start);
  let end = lineEnd(text, start);
  for (
    let next = skipTrivia(text, end);
    next < text.length && columnAt(text, next) > column;
    next = skipTrivia(text, end)
  ) {
    end = lineEnd(text, next);
  }
  return { start, end };
}
