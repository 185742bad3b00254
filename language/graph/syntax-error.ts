import type { Problem } from '../diagnostic.ts';
import { Lines } from '../source/lines.ts';
import type { SourceFile } from '../source/span.ts';
import type { Spot } from './places.ts';

export type SyntaxFault = Spot & { readonly message: string };
export type Parsed = SourceFile & { readonly document: { readonly problems: readonly Problem[] } };

const codes = new Set(['yaml-syntax', 'xml-syntax', 'unquoted-expression']);

/** The first problem that leaves the structure of one of these files in doubt. */
export function syntaxErrorIn(files: readonly Parsed[]): SyntaxFault | undefined {
  for (const { path, text, document } of files) {
    const problem = document.problems.find(({ code }) => codes.has(code));
    if (problem) return { file: path, ...new Lines(text).positionAt(problem.start), message: problem.message };
  }
  return undefined;
}
