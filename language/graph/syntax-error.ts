import type { Problem } from '../diagnostic.ts';
import { Lines } from '../source/lines.ts';
import type { SourceFile } from '../source/span.ts';
import type { Spot } from './places.ts';

export type SyntaxFault = Spot & { readonly message: string };

/** The first of a parser's problems that leaves the structure of the file in doubt. */
export function syntaxErrorOf({ path, text }: SourceFile, problems: readonly Problem[]): SyntaxFault | undefined {
  const problem = problems.find(({ code }) => ['yaml-syntax', 'xml-syntax', 'unquoted-expression'].includes(code));
  return problem && { file: path, ...new Lines(text).positionAt(problem.start), message: problem.message };
}
