import { parseExpressionAt, type Options } from 'acorn';
import type { Span } from '../source/span.ts';
import { ExpressionError } from './error.ts';
import { fromAcorn, tooDeep } from './from-acorn.ts';
import { isKeyword, type Expression, type TextPart } from './syntax.ts';

export interface SyntaxProblem extends Span {
  readonly message: string;
}

/** An expression, or the reason that there is none, and where reading goes on. */
type Outcome = { readonly next: number } & ({ readonly expression: Expression } | { readonly error: SyntaxProblem });

const dottedName = /[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*(?=\}|$)/y;
const blanks = /\s*/y;
const token = /\w+|[^]/uy;

const options: Options = {
  ecmaVersion: 2022,
  preserveParens: true,
  allowReserved: true,
  allowHashBang: false,
  checkPrivateFields: false,
  onComment(_block, _text, start) {
    throw Object.assign(new SyntaxError('An expression cannot hold a comment'), { pos: start });
  },
};

const tokenAdvice: Record<string, string> = {
  and: 'Write `&&`.',
  or: 'Write `||`.',
  '@': 'Write an attribute in brackets: `order["@id"]`.',
  '{': 'Inside an expression, name a variable without `${…}`.',
};

/** Cuts a text value into literal text and `${…}` expressions. An expression with an error is left out of the parts. */
export function parseText(text: string): { parts: TextPart[]; errors: SyntaxProblem[] } {
  const parts: TextPart[] = [];
  const errors: SyntaxProblem[] = [];
  let literal = '';
  let position = 0;
  for (let open = text.indexOf('${'); open >= 0; open = text.indexOf('${', position)) {
    if (open > position && text[open - 1] === '$') {
      literal += `${text.slice(position, open)}{`;
      position = open + 2;
      continue;
    }
    literal += text.slice(position, open);
    if (literal) parts.push(literal);
    literal = '';
    const outcome = readBraced(text, open);
    if ('error' in outcome) errors.push(outcome.error);
    else parts.push(outcome.expression);
    position = outcome.next;
  }
  literal += text.slice(position);
  if (literal) parts.push(literal);
  return { parts, errors };
}

/** Reads one expression, bare or wrapped in `${…}`. */
export function parseCondition(text: string): { expression?: Expression; errors: SyntaxProblem[] } {
  const start = skipBlanks(text, 0);
  const wrapped = text.startsWith('${', start);
  const outcome = wrapped ? readBraced(text, start) : read(text, start);
  if ('error' in outcome) return { errors: [outcome.error] };
  const rest = skipBlanks(text, outcome.next);
  if (rest === text.length) return { expression: outcome.expression, errors: [] };
  const message = 'A condition is one expression. Leave out `${` and `}`, as in `amount > 100`.';
  return { errors: [wrapped ? { start, end: text.trimEnd().length, message } : unexpected(text, rest)] };
}

function readBraced(text: string, open: number): Outcome {
  const outcome = read(text, open + 2);
  const failed = 'error' in outcome;
  if (!failed && text[outcome.next] === '}') return { expression: outcome.expression, next: outcome.next + 1 };
  const close = closingBrace(text, open + 2);
  if (close >= 0) return { error: failed ? outcome.error : unexpected(text, outcome.next), next: close + 1 };
  const message = 'This `${` has no closing `}`. For a literal `${`, write `$${`.';
  return { error: { start: open, end: text.length, message }, next: text.length };
}

/** Where a faulty expression most likely ends, so that the ones after it are still read. */
function closingBrace(text: string, from: number): number {
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    if (text[at] === '{') depth++;
    else if (text[at] === '}' && depth-- === 0) return at;
  }
  return -1;
}

function read(text: string, start: number): Outcome {
  const name = readDottedName(text, start);
  if (name) return { expression: name, next: name.end };
  try {
    // Given an offset, acorn would first count the lines before it.
    const node = parseExpressionAt(text.slice(start), 0, options);
    return { expression: fromAcorn(node, start), next: skipBlanks(text, start + node.end) };
  } catch (error) {
    return { error: problemOf(error, text, start), next: start };
  }
}

/** Most expressions are just `a.b.c`, and need no parser. */
function readDottedName(text: string, start: number): Expression | undefined {
  dottedName.lastIndex = start;
  const [name, ...keys] = dottedName.exec(text)?.[0].split('.') ?? [];
  if (name === undefined || isKeyword(name) || keys.length > 20) return undefined;
  let expression: Expression = { kind: 'variable', name, start, end: start + name.length };
  for (const key of keys) {
    const end: number = expression.end + 1 + key.length;
    const property: Expression = { kind: 'literal', value: key, start: end - key.length, end };
    expression = { kind: 'member', object: expression, property, start, end };
  }
  return expression;
}

function problemOf(error: unknown, text: string, start: number): SyntaxProblem {
  if (error instanceof ExpressionError) return { start: error.start, end: error.end, message: error.message };
  if (!(error instanceof Error)) throw error;
  if (error instanceof RangeError || error.message.includes('stack space'))
    return { start, end: start + 1, message: tooDeep };
  if (!('pos' in error) || typeof error.pos !== 'number') throw error;
  const problem = unexpected(text, Math.min(start + error.pos, text.length));
  const cause = error.message.replace(/ \(\d+:\d+\)$/, '');
  if (/^Unexpected (token|character|keyword)/.test(cause)) return problem;
  if (cause.startsWith('Unterminated string')) return { ...problem, message: 'This text has no closing quote.' };
  if (cause.startsWith('Assigning to rvalue')) return { ...problem, message: 'Write `==` to compare.' };
  return { ...problem, message: `${cause}.` };
}

function unexpected(text: string, start: number): SyntaxProblem {
  token.lastIndex = start;
  const found = token.exec(text)?.[0];
  if (found === undefined || found === '}') {
    const message = 'The expression is not complete: a value or a closing bracket is missing here.';
    return { start: found ? start : Math.max(0, start - 1), end: found ? start + 1 : start, message };
  }
  const advice = Object.hasOwn(tokenAdvice, found) ? ` ${tokenAdvice[found]}` : '';
  return { start, end: start + found.length, message: `\`${found}\` is not expected here.${advice}` };
}

function skipBlanks(text: string, from: number): number {
  blanks.lastIndex = from;
  blanks.test(text);
  return blanks.lastIndex;
}
