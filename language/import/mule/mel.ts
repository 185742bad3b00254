import {
  binary,
  call,
  field,
  matching,
  not,
  Scanner,
  template,
  termOf,
  textIn,
  textTerm,
  tight,
  type Parts,
  type Term,
} from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import type { MuleFlow } from './app.ts';
import { causedBy, inboundProperty, methodCall } from './mel-library.ts';

// The simple part of the Mule Expression Language.

const levels = [/^(?:\|\||or\b)/, /^(?:&&|and\b)/, /^[=!]=/, /^(?:[<>]=?|contains\b)/, /^[+-]/, /^[*/%]/];
const quoted = /^(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")/s;
const word = /^[A-Za-z_]\w*/;
const empty: Term = { code: "''" };

/** Text with `#[…]` and `${…}` in it. */
export function partsOf(flow: MuleFlow, at: Element, text: string, fallback?: string): Parts {
  const parts: (string | Term)[] = [];
  let from = 0;
  for (let start; (start = text.indexOf('#[', from)) >= 0;) {
    const end = closingBracket(text, start + 1);
    parts.push(
      ...flow.app.parts(at, text.slice(from, start), fallback),
      new Mel(flow, at, text.slice(start + 2, end)).read(),
    );
    from = end + 1;
  }
  return [...parts, ...flow.app.parts(at, text.slice(from), fallback)];
}

/** An attribute that is an expression, with or without its `#[…]`. */
export function expressionOf(flow: MuleFlow, at: Element, text: string): Term {
  const evaluator = at.get('evaluator');
  if (evaluator) return new Mel(flow, at, `${evaluator}:${text}`).read();
  return text.trim().startsWith('#[') ? termOf(partsOf(flow, at, text.trim())) : new Mel(flow, at, text).read();
}

export function conditionOf(flow: MuleFlow, at: Element, text: string): Term {
  const term = expressionOf(flow, at, text);
  // Mule takes the text "true" for true.
  return term.type === 'boolean' ? term : binary(call('text', 'text', term), '==', textTerm('true'));
}

/** Text as the value of a field. */
export function textOf(flow: MuleFlow, at: Element | undefined, attribute: string): string | undefined {
  const text = at?.get(attribute);
  return text === undefined ? undefined : template(partsOf(flow, at!, text));
}

function closingBracket(text: string, open: number): number {
  const tokens = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[[\]]/gs;
  tokens.lastIndex = open;
  for (let depth = 0, found; (found = tokens.exec(text));) {
    depth += found[0] === '[' ? 1 : found[0] === ']' ? -1 : 0;
    if (depth === 0) return found.index;
  }
  throw new Untranslatable('a #[ that is not closed');
}

class Mel {
  readonly #flow: MuleFlow;
  readonly #at: Element;
  readonly #scanner: Scanner;

  constructor(flow: MuleFlow, at: Element, source: string) {
    this.#flow = flow;
    this.#at = at;
    this.#scanner = new Scanner(source.replace(/;\s*$/, ''));
  }

  read(): Term {
    return this.#scanner.whole(this.#evaluator() ?? this.#expression());
  }

  /** The forms from before MEL, such as `header:INBOUND:id`. */
  #evaluator(): Term | undefined {
    const scanner = this.#scanner;
    const name = () => scanner.need(/^[\w.-]+/);
    if (scanner.take(/^header:inbound:/i)) return this.#compared(inboundProperty(this.#flow, name()) ?? scanner.fail());
    if (scanner.take(/^(?:variable|header:(?:invocation|session)):/i)) return this.#compared(this.#variable(name()));
    if (scanner.take(/^(?:payload:|message:payload)$/)) return this.#flow.payload;
    if (scanner.take(/^payload:(?:java\.lang\.)?String$/))
      return call('text', 'text', { code: this.#flow.slot('payload') });
    if (scanner.take(/^function:uuid$/)) return call('uuid', 'text');
    if (scanner.take(/^function:now$/)) return call('now', 'text');
    if (scanner.take('xpath:')) return this.#xpathTest(scanner.need(/^.+/));
    if (scanner.take(/^header:originalFilename$/)) return { code: 'request.fileName' };
    if (!scanner.take('json:')) return undefined;
    const keys = scanner.need(/^[\w/[\]-]+/).match(/[\w-]+/g) ?? [];
    const json = call('fromJson', undefined, this.#flow.payload);
    return this.#compared(
      keys.reduce(
        (term, key) => (/^\d+$/.test(key) ? { code: `${term.code}[${Number(key)}]` } : field(term, key)),
        json,
      ),
    );
  }

  /** The text of the first element or attribute that a path of names finds. */
  #xpath(path: string): Term {
    return call('selectText', 'text', ...this.#selection(path));
  }

  /** A path, or a test that any of what it finds is some text. */
  #xpathTest(source: string): Term {
    const [, path, operator, text] = /^([^\s!=]+)\s*(!?=)\s*'([^']*)'$/.exec(source) ?? [];
    if (!path) return this.#xpath(source);
    const node = this.#flow.app.names.for('node', 'node');
    const own = call('selectText', 'text', { code: node }, textTerm(''));
    const test = binary(own, operator === '=' ? '==' : '!=', textTerm(text!));
    const found = call('select', undefined, ...this.#selection(path));
    return call('some', 'boolean', found, { code: `${node} => ${test.code}` });
  }

  #selection(path: string): [document: Term, path: Term] {
    const plain = path.replace(/\/text\(\)$/, '').replace(/(?<=[/@])[\w*-]+:/g, '');
    if (!/^(?:\/\/?\w[\w.-]*(?:\[[1-9]\d*\])?)+(?:\/@[\w.-]+)?$/.test(plain)) this.#scanner.fail();
    return [call('fromXml', undefined, this.#flow.payload), textTerm(plain.replace(/^\/(?!\/)/, ''))];
  }

  #compared(term: Term): Term {
    const operator = this.#scanner.take(/^(!=|=)=?/);
    if (!operator) return term;
    const value = this.#scanner.need(/^'(.*)'$|^.+/);
    return binary(
      value === 'null' ? term : call('text', 'text', term),
      operator === '=' ? '==' : '!=',
      value === 'null' ? { code: value } : textTerm(value),
    );
  }

  #expression(): Term {
    const test = this.#scanner.operators(
      levels,
      () => this.#operand(),
      (...args) => this.#joined(...args),
    );
    if (!this.#scanner.take('?')) return test;
    const then = this.#expression();
    this.#scanner.need(':');
    const otherwise = this.#expression();
    return {
      code: `${tight(test, 1)} ? ${then.code} : ${otherwise.code}`,
      rank: 0,
      type: then.type === otherwise.type ? then.type : undefined,
    };
  }

  #joined(left: Term, operator: string, right: Term): Term {
    if (operator === 'contains') return call('contains', 'boolean', left, right);
    if (right === empty) {
      if (operator !== '==' && operator !== '!=') this.#scanner.fail();
      const isEmpty: Term = {
        code: `trim(text(${left.code})) in ['', '0', 'false', '[]', '{}']`,
        rank: 4,
        type: 'boolean',
      };
      return operator === '==' ? isEmpty : not(isEmpty);
    }
    // `or` between values gives the first that is there.
    if (operator === 'or' && left.type !== 'boolean' && right.type !== 'boolean') return binary(left, '??', right);
    if (operator === '+' && (left.type === 'text' || right.type === 'text'))
      return left.code.startsWith('concat(') && left.rank === undefined
        ? { code: `${left.code.slice(0, -1)}, ${right.code})`, type: 'text' }
        : call('concat', 'text', left, right);
    if (operator === '+' && !left.type && !right.type)
      this.#flow.app.note(this.#at, '`+` adds numbers here. If the original joined text with it, use `concat`.');
    if (left.type === 'text' && /^[-*/%]$/.test(operator)) this.#scanner.fail();
    return binary(left, operator === 'or' ? '||' : operator === 'and' ? '&&' : operator, right);
  }

  #operand(): Term {
    const scanner = this.#scanner;
    if (scanner.take('!')) return not(scanner.operators([], () => this.#operand(), binary));
    let term = this.#primary();
    for (;;) {
      if (scanner.take('[')) {
        const key = this.#expression();
        scanner.need(']');
        const text = textIn(key.code);
        term = text === undefined ? { code: `${tight(term)}[${key.code}]` } : field(term, text);
      } else if (scanner.take(/^\.\??/)) {
        const name = this.#string() ?? scanner.need(word);
        term = scanner.take('(') ? this.#method(term, name) : field(term, name);
      } else return term;
    }
  }

  #method(subject: Term, name: string): Term {
    const args = this.#scanner.list(')', () => this.#expression());
    const pattern = args[0] && textIn(args[0].code);
    if (name === 'matches' && pattern !== undefined) return matching(subject, pattern, true);
    return methodCall(subject, name, args) ?? this.#scanner.fail();
  }

  #string(): string | undefined {
    const escapes: Record<string, string> = { n: '\n', t: '\t', r: '\r' };
    return this.#scanner
      .take(quoted)
      ?.replace(/\\(u[\da-f]{4}|.)/gis, (_, mark: string) =>
        mark.length > 1 ? String.fromCharCode(parseInt(mark.slice(1), 16)) : (escapes[mark] ?? mark),
      );
  }

  #primary(): Term {
    const scanner = this.#scanner;
    const text = this.#string() ?? scanner.take(/^\$\{[^{}]+\}/);
    if (text !== undefined) return termOf(this.#flow.app.parts(this.#at, text));
    const number = scanner.take(/^(-?\d+(?:\.\d+)?)[LlDdFf]?\b/);
    if (number) return { code: number, type: 'number' };
    if (scanner.take('(')) {
      const inner = this.#expression();
      scanner.need(')');
      return inner;
    }
    if (scanner.take(/^\[\s*:\s*\]|^new (?:java\.util\.)?(?:Linked)?HashMap\(\)/)) return { code: '{}' };
    if (scanner.take(/^new (?:java\.util\.)?ArrayList\(\)/)) return { code: '[]' };
    if (scanner.take('[')) return this.#collection();
    const constant = scanner.take(/^(?:true|false|null)\b/);
    if (constant) return { code: constant, type: constant === 'null' ? undefined : 'boolean' };
    return scanner.take(/^empty\b/) ? empty : this.#context();
  }

  #collection(): Term {
    const items = this.#scanner.list(']', () => [
      this.#expression(),
      ...(this.#scanner.take(':') ? [this.#expression()] : []),
    ]);
    if (items.every((item) => item.length === 1)) return { code: `[${items.map(([item]) => item!.code).join(', ')}]` };
    const entries = items.map(
      ([key, value]) =>
        `${textIn(key!.code) === undefined ? `[${key!.code}]` : key!.code}: ${(value ?? this.#scanner.fail()).code}`,
    );
    return { code: `{ ${entries.join(', ')} }` };
  }

  /** What Mule puts at hand: the message, variables, the exception and the clock. */
  #context(): Term {
    const [scanner, flow] = [this.#scanner, this.#flow];
    if (scanner.take(/^message\.payloadAs\((?:java\.lang\.)?String(?:\.class)?\)|^message\.getPayloadAsString\(\)/))
      return flow.payload.type === 'text' ? flow.payload : call('text', 'text', flow.payload);
    if (
      scanner.take(
        /^(?:message\.)?payload\b(?=\s*(?:\[|\.\??(?:size|get|isEmpty|containsKey)\(|\.\??(?:\w+\b(?!\()|')))/,
      )
    )
      return { code: flow.slot('body') };
    if (scanner.take(/^(?:message\.)?payload\b/)) return flow.payload;
    if (scanner.take(/^(?:flowVars|sessionVars)\b/)) return this.#variable(this.#key());
    if (scanner.take(/^message\.outboundProperties\b/)) return flow.header(this.#key());
    if (scanner.take(/^message\.inboundProperties$/)) return { code: flow.slot('headers') };
    if (scanner.take(/^message\.(?:inboundProperties\b|getInboundProperty(?=\())/)) {
      const name = this.#key();
      return name === 'http.uri.params'
        ? { code: flow.app.capture(this.#key()) }
        : (inboundProperty(flow, name) ?? scanner.fail());
    }
    if (scanner.take(/^message\.(?:id|rootId)\b/)) return { code: 'request.id' };
    const path = scanner.take(
      /^xpath3\(\s*'([^']*)'\s*(?:,\s*(?:message\.)?payload\s*(?:,\s*'STRING'\s*)?)?\)|^xpath\(\s*'([^']*)'\s*\)\.text\b/,
    );
    if (path) return this.#xpath(path);
    if (scanner.take(/^(?:new (?:java\.lang\.)?String|String\.valueOf)\(/)) {
      const [value, charset] = scanner.list(')', () => this.#expression());
      if (!value || (charset && !/^'utf-?8'$/i.test(charset.code))) scanner.fail();
      return value!.type === 'text' ? value! : call('text', 'text', value!);
    }
    if (scanner.take(/^(?:java\.lang\.)?System\.currentTimeMillis\(\)/))
      return { code: "number(formatDate(now(), 'epochMillis'))", type: 'number' };
    if (
      flow.failure &&
      scanner.take(/^(?:[\w.]+\.)?ExceptionUtils\.get(?:RootCauseMessage|(?:Full)?StackTrace|Message)\(exception\)/)
    )
      return { code: `${flow.failure}.detail`, type: 'text' };
    if (scanner.take(/^flow\.name\b/)) return textTerm(flow.title);
    if (scanner.take(/^message\.correlationId\b/)) return { code: 'request.correlationId' };
    if (scanner.take(/^(?:java\.util\.)?UUID\.randomUUID\(\)/)) return call('uuid', 'text');
    if (scanner.take(/^(?:server\.dateTime\b|new (?:java\.util\.)?Date\(\))(?!\.(?!format|toString))/))
      return call('now', 'text');
    if (
      scanner.take(
        /^(?:Integer\.(?:parseInt|valueOf)|Long\.parseLong|Double\.parseDouble|new (?:java\.math\.)?BigDecimal)\(/,
      )
    )
      return call('number', 'number', scanner.list(')', () => this.#expression())[0] ?? scanner.fail());
    if (flow.failure && scanner.take(/^exception\b/)) {
      const type = scanner.take(
        /^\.caused(?:Exactly)?By\(\s*([\w.$]+)\s*\)|^\.causeMatches\(\s*['"]([\w.$]+|\*)['"]\s*\)/,
      );
      if (type) return causedBy(flow, this.#at, type);
      scanner.take(
        /^(?:\.(?:cause(?:Exception)?\b|getCause(?:Exception)?\(\)))*\.(?:message\b|getMessage\(\)|summaryMessage\b|getSummaryMessage\(\))/,
      );
      return scanner.take('.') ? scanner.fail() : { code: `${flow.failure}.detail`, type: 'text' };
    }
    // Any other name is a variable, if the application sets one of that name.
    const name = scanner.need(word);
    return flow.app.setsVariable(name) ? this.#variable(name) : scanner.fail();
  }

  #variable(name: string): Term {
    return { code: this.#flow.app.variable(name) };
  }

  /** A fixed key, in any of its spellings. */
  #key(): string {
    const scanner = this.#scanner;
    const open = scanner.take(/^\[|^(?:\.get)?\(/);
    if (!open) scanner.need(/^\.\??/);
    const key = this.#string() ?? (open ? scanner.fail() : scanner.need(/^[A-Za-z_]\w*\b(?!\()/));
    if (open) scanner.need(/^[\])]/);
    return key;
  }
}
