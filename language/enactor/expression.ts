import { limits } from '../limits.ts';
import type { Span } from '../source/span.ts';

/** Spans count from the start of the field's value. Operators, methods and `a.b` are all calls. */
export type Expression = Span &
  (
    | { readonly form: 'literal'; readonly value: string | number | boolean | null }
    | { readonly form: 'variable' | 'property'; readonly name: string }
    | { readonly form: 'call'; readonly name: string; readonly args: readonly Expression[] }
  );

export interface Template {
  readonly parts: readonly (string | Expression)[];
  readonly fault?: Fault;
}

type Fault = Span & { readonly message: string };

// Enactor's documentation shows `\#\{x\}`, and people paste it.
const opening = /\\?([#$])\\?\{/g;
const token =
  /\s*(?:('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|(\d+(?:\.\d+)?)|([\p{L}_$][\p{L}\d_$]*(?::[\p{L}_]\w*(?=\())?)|(\\?\}|[=!<>]=|&&|\|\||\S)|$)/uy;

const spellings = new Map(
  Object.entries({
    or: '||',
    and: '&&',
    not: '!',
    eq: '==',
    ne: '!=',
    lt: '<',
    le: '<=',
    gt: '>',
    ge: '>=',
    div: '/',
    mod: '%',
    empty: 'empty',
    '\\}': '}',
  }),
);
const precedence = new Map(
  [['||'], ['&&'], ['==', '!='], ['<', '<=', '>', '>='], ['+', '-'], ['*', '/', '%']].flatMap((level, index) =>
    level.map((sign) => [sign, index + 1] as const),
  ),
);
const words = new Map<string, boolean | null>(Object.entries({ true: true, false: false, null: null }));

/** Reads text with `${property}` and `#{expression}` in it. */
export function parseTemplate(text: string): Template {
  if (!text.includes('{')) return { parts: [text] };
  const parts: (string | Expression)[] = [];
  let done = 0;
  try {
    for (let match; (opening.lastIndex = done), (match = opening.exec(text));) {
      if (match.index > done) parts.push(text.slice(done, match.index));
      const parser = new Parser(text, { start: match.index, end: opening.lastIndex });
      parts.push(match[1] === '$' ? parser.property() : parser.whole());
      done = parser.done;
    }
  } catch (error) {
    if (error instanceof Error) throw error;
    return { parts, fault: error as Fault };
  }
  return { parts: done < text.length ? [...parts, text.slice(done)] : parts };
}

/** Every expression in a template, the inner ones too. */
export function expressionsIn({ parts }: Template): Expression[] {
  const all = parts.filter((part) => typeof part !== 'string');
  for (const expression of all) if (expression.form === 'call') all.push(...expression.args);
  return all;
}

interface Token extends Span {
  readonly type: 'text' | 'number' | 'name' | 'sign';
  readonly text: string;
}

class Parser {
  readonly #text: string;
  readonly #opening: Span;
  #next: Token;
  #depth = 0;
  /** The end of the latest token that was taken. */
  done: number;

  constructor(text: string, opened: Span) {
    this.#text = text;
    this.#opening = opened;
    this.done = opened.end;
    this.#next = this.#scan();
  }

  property(): Expression {
    const [written, inner = ''] = /^([^{}]*?)\\?\}/.exec(this.#text.slice(this.done)) ?? [];
    const name = inner.trim();
    if (!written) throw this.#unclosed();
    if (!name) throw { ...this.#opening, message: 'Name a property of enactor.xml between the braces.' };
    const start = this.done + inner.indexOf(name);
    this.done += written.length;
    return { form: 'property', name, start, end: start + name.length };
  }

  whole(): Expression {
    const expression = this.#conditional();
    this.#expect('}');
    return expression;
  }

  #conditional(): Expression {
    const test = this.#binary(1);
    if (!this.#accept('?')) return test;
    const yes = this.#conditional();
    this.#expect(':');
    return this.#call('?', test, [test, yes, this.#conditional()]);
  }

  #binary(least: number): Expression {
    let left = this.#unary();
    for (let level; (level = precedence.get(this.#next.text) ?? 0) >= least;) {
      left = this.#call(this.#take().text, left, [left, this.#binary(level + 1)]);
    }
    return left;
  }

  #unary(): Expression {
    // Each operand counts, since a long chain makes as deep a tree as brackets do.
    this.#deepen();
    const first = this.#next;
    if (this.#accept('!') || this.#accept('empty') || this.#accept('-'))
      return this.#call(first.text, first, [this.#unary()]);
    for (let value = this.#primary(); ; this.#deepen()) {
      if (this.#accept('[')) {
        const key = this.#conditional();
        this.#expect(']');
        value = this.#call('.', value, [value, key]);
      } else if (this.#accept('.')) {
        if (this.#next.type !== 'name') throw this.#unexpected('a name');
        const { text, start, end } = this.#take();
        if (this.#accept('(')) value = this.#call(text, value, [value, ...this.#arguments()]);
        else value = this.#call('.', value, [value, { form: 'literal', value: text, start, end }]);
      } else return value;
    }
  }

  #primary(): Expression {
    if (this.#accept('(')) {
      const inner = this.#conditional();
      this.#expect(')');
      return inner;
    }
    if (this.#next.type === 'sign') throw this.#unexpected('a value');
    const { type, text, start, end } = this.#take();
    if (type === 'text') return { form: 'literal', value: text.slice(1, -1).replace(/\\(['"\\])/g, '$1'), start, end };
    if (type === 'number') return { form: 'literal', value: Number(text), start, end };
    if (words.has(text)) return { form: 'literal', value: words.get(text) ?? null, start, end };
    return this.#accept('(')
      ? this.#call(text, { start, end }, this.#arguments())
      : { form: 'variable', name: text, start, end };
  }

  #arguments(): Expression[] {
    const args: Expression[] = [];
    if (this.#accept(')')) return args;
    do args.push(this.#conditional());
    while (this.#accept(','));
    this.#expect(')');
    return args;
  }

  #call(name: string, { start }: Span, args: readonly Expression[]): Expression {
    return { form: 'call', name, args, start, end: this.done };
  }

  #deepen(): void {
    const most = limits.expressionDepth.value;
    if (++this.#depth > most)
      throw { ...this.#opening, message: `The expression has more than ${most} parts. Shorten it.` };
  }

  #accept(sign: string): boolean {
    const isThere = this.#next.type === 'sign' && this.#next.text === sign;
    if (isThere) this.#take();
    return isThere;
  }

  #expect(sign: string): void {
    if (!this.#accept(sign)) throw this.#unexpected(`\`${sign}\``);
  }

  #take(): Token {
    const taken = this.#next;
    this.done = taken.end;
    this.#next = this.#scan();
    return taken;
  }

  #scan(): Token {
    token.lastIndex = this.done;
    const [, quoted, number, name, sign = ''] = token.exec(this.#text)!;
    const written = quoted ?? number ?? name ?? sign;
    const spelt = spellings.get(written);
    const type = quoted ? 'text' : number ? 'number' : name && !spelt ? 'name' : 'sign';
    return { type, text: spelt ?? written, start: token.lastIndex - written.length, end: token.lastIndex };
  }

  #unexpected(expected: string): Fault {
    const { start, end, text } = this.#next;
    if (text === '') return this.#unclosed();
    const message =
      text === "'" || text === '"' ? 'This text has no closing quote.' : `Expected ${expected}, not \`${text}\`.`;
    return { start, end, message };
  }

  #unclosed(): Fault {
    return { ...this.#opening, message: 'This is never closed. Add `}`.' };
  }
}
