import type { Problem, QuickFix } from '../diagnostic.ts';
import { limits } from '../limits.ts';
import { quoted } from './plain-scalar.ts';
import type { Span } from './span.ts';

export function replaceWith(title: string, { start, end }: Span, text: string): QuickFix {
  return { title, edits: [{ start, end, text }] };
}

export function syntaxProblem({ start, end }: Span, message: string, fix?: QuickFix): Problem {
  return { code: 'yaml-syntax', message, start, end, ...(fix && { fixes: () => [fix] }) };
}

export function unquotedExpression(span: Span, source: string, cause: string): Problem {
  return {
    code: 'unquoted-expression',
    message: `YAML misreads this value: ${cause}. Put the value in quotes.`,
    ...span,
    fixes: () => [replaceWith('Put the value in quotes', span, quoted(source))],
  };
}

export function leadingZero(span: Span, source: string): Problem {
  const number = source.replace(/0+(?=\d)/, '');
  return {
    code: 'leading-zero',
    message: `\`${source}\` is kept as text, but other YAML tools read it as a number. Write "${source}" or ${number}.`,
    ...span,
    fixes: () => [
      replaceWith(`Keep the text "${source}"`, span, `"${source}"`),
      replaceWith(`Use the number ${number}`, span, number),
    ],
  };
}

const refusals = {
  yamlSize: (most: string) => `This file has more than ${most} characters. Split it into several files.`,
  yamlDepth: (most: string) => `Values are nested more than ${most} deep here. Move a part to a flow of its own.`,
  yamlAliasedValues: (most: string) => `Aliases repeat more than ${most} values in this file. Use fewer of them.`,
};

/** Ends the reading of a file that is past a limit. */
export class TooLarge extends Error {
  readonly problem: Problem;

  constructor(limit: keyof typeof refusals, span: Span) {
    super(refusals[limit](limits[limit].value.toLocaleString('en')));
    this.problem = syntaxProblem(span, this.message);
  }
}
