import { parseCondition } from '../../expression/parse.ts';
import { formatDuration } from '../../flow/quantities.ts';
import { limits } from '../../limits.ts';
import { literal, type Yaml } from '../yaml.ts';
import { Untranslatable } from './element.ts';

/** One of our expressions. */
export interface Term {
  readonly code: string;
  readonly type?: 'text' | 'number' | 'boolean' | undefined;
  /** How tightly its outermost operator binds, if it has one. */
  readonly rank?: number;
  /** A plainer way to say that it is false. */
  readonly opposite?: string | undefined;
}

/** Text with expressions in it. */
export type Parts = readonly (string | Term)[];

const ranks = [['?', '??'], ['||'], ['&&'], ['==', '!='], ['<', '<=', '>', '>='], ['+', '-'], ['*', '/', '%']];

export function textTerm(text: string): Term {
  const json = JSON.stringify(text);
  return { code: /['"]/.test(text) ? json : `'${json.slice(1, -1)}'`, type: 'text' };
}

/** The text that an expression spells, if it is a plain literal. */
export function textIn(code: string): string | undefined {
  const { expression } = /^['"]/.test(code) ? parseCondition(code) : {};
  return expression?.kind === 'literal' && typeof expression.value === 'string' ? expression.value : undefined;
}

export function tight({ code, rank }: Term, least = Infinity): string {
  return rank !== undefined && rank < least ? `(${code})` : code;
}

export function binary(left: Term, operator: string, right: Term): Term {
  const rank = ranks.findIndex((level) => level.includes(operator));
  if (rank === 0) return { code: `${tight(left)} ?? ${tight(right)}`, rank };
  const joined = (by: string) => `${tight(left, rank)} ${by} ${tight(right, rank + 1)}`;
  const opposite = rank === 3 ? joined(operator === '==' ? '!=' : '==') : undefined;
  return { code: joined(operator), rank, type: rank < 5 ? 'boolean' : 'number', opposite };
}

export function not(term: Term): Term {
  if (term.opposite) return { ...term, code: term.opposite, opposite: term.code };
  if (term.code === 'true' || term.code === 'false') return { code: String(term.code === 'false'), type: 'boolean' };
  return {
    code: term.rank === undefined && term.code.startsWith('!') ? term.code.slice(1) : `!${tight(term)}`,
    type: 'boolean',
  };
}

export function call(name: string, type: Term['type'], ...args: Term[]): Term {
  return { code: `${name}(${args.map(({ code }) => code).join(', ')})`, type };
}

export function field(of: Term, name: string): Term {
  return { code: tight(of) + (/^[A-Za-z_]\w*$/.test(name) ? `.${name}` : `[${textTerm(name).code}]`) };
}

const ignoresCase = /^\(\?i\)/;

/** A pattern that must match all of a text. */
export function wholeMatch(pattern: string): Term {
  return textTerm(`${ignoresCase.test(pattern) ? '(?i)' : ''}^(?:${pattern.replace(ignoresCase, '')})$`);
}

/** A test by a Java regular expression. */
export function matching(subject: Term, pattern: string, whole: boolean): Term {
  const rest = pattern.replace(ignoresCase, '');
  if (whole && /^[\w @/:-]+$/.test(pattern))
    return binary(
      /^(?:text|selectText)\(/.test(subject.code) && subject.rank === undefined
        ? subject
        : call('text', 'text', subject),
      '==',
      textTerm(pattern),
    );
  try {
    // These mean something else in JavaScript, or nothing.
    if (/\\[AZzQEpPhRG]|&&/.test(rest.replaceAll('\\\\', ''))) throw new SyntaxError();
    RegExp(rest, 'u');
  } catch {
    throw new Untranslatable('a Java pattern');
  }
  return call('matches', 'boolean', subject, whole ? wholeMatch(pattern) : textTerm(pattern));
}

/** As the value of a field. */
export function template(parts: Parts): string {
  let written = '';
  let text = '';
  for (const part of parts) {
    const plain = typeof part === 'string' ? part : textIn(part.code);
    if (plain !== undefined) text += plain;
    else {
      written += `${literal(text).replace(/\$+$/, (signs) => `\${'${signs}'}`)}\${${(part as Term).code}}`;
      text = '';
    }
  }
  return written + literal(text);
}

export function valueOf(code: string): Yaml {
  if (/^(?:null|true|false|0|[1-9]\d{0,8})$/.test(code)) return JSON.parse(code);
  return template([{ code }]);
}

export function termOf(parts: Parts): Term {
  if (parts.every((part) => typeof part === 'string')) return textTerm(parts.join(''));
  const terms = parts.filter((part) => part !== '').map((part) => (typeof part === 'string' ? textTerm(part) : part));
  return terms.length === 1 ? terms[0]! : call('concat', 'text', ...terms);
}

/** Cuts text at each match, and puts a term there. */
export function interpolated(text: string, pattern: RegExp, term: (match: RegExpExecArray) => string | Term): Parts {
  const parts: (string | Term)[] = [];
  let from = 0;
  for (const match of text.matchAll(pattern)) {
    parts.push(text.slice(from, match.index), term(match));
    from = match.index + match[0].length;
  }
  return [...parts, text.slice(from)].filter((part) => part !== '');
}

export function wholeNumber(text: string | undefined): number | undefined {
  return text !== undefined && /^\s*-?\d{1,9}\s*$/.test(text) ? Number(text) : undefined;
}

export function duration(ms: number | undefined): string | undefined {
  return ms === undefined || ms < 0 ? undefined : formatDuration(ms);
}

/** Reads another product's expression, piece by piece. What it cannot read is untranslatable. */
export class Scanner {
  readonly #source: string;
  #rest: string;
  #depth = 0;

  constructor(source: string) {
    this.#source = this.#rest = source.trim();
  }

  /** Takes a piece if it comes next. A pattern must start with `^`, and gives its group if it has one. */
  take(wanted: string | RegExp): string | undefined {
    const found =
      typeof wanted === 'string' ? (this.#rest.startsWith(wanted) ? [wanted] : null) : wanted.exec(this.#rest);
    if (!found) return undefined;
    this.#rest = this.#rest.slice(found[0]!.length).trimStart();
    return found.findLast((group) => group !== undefined);
  }

  need(wanted: string | RegExp): string {
    return this.take(wanted) ?? this.fail();
  }

  fail(): never {
    const source = this.#source.replace(/\s+/g, ' ');
    throw new Untranslatable(
      /pass|secret|token/i.test(source) || source.length > 60 ? 'an expression' : `the expression ${source}`,
    );
  }

  /** Operands with operators between them. `levels` has the operators, loosest first. */
  operators(
    levels: readonly RegExp[],
    operand: () => Term,
    join: (left: Term, operator: string, right: Term) => Term,
  ): Term {
    const [level, ...tighter] = levels;
    if (!level) {
      if (++this.#depth > limits.expressionDepth.value / 2) this.fail();
      return operand();
    }
    let left = this.operators(tighter, operand, join);
    for (let operator; (operator = this.take(level));)
      left = join(left, operator, this.operators(tighter, operand, join));
    return left;
  }

  /** Items with commas between them, up to the closing mark. */
  list<Item>(close: string, item: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.take(close)) {
      if (items.length > 0) this.need(',');
      items.push(item());
    }
    return items;
  }

  /** Checks that nothing is left, and that the result is one of our expressions. */
  whole(term: Term): Term {
    return this.#rest === '' && parseCondition(term.code).errors.length === 0 ? term : this.fail();
  }
}
