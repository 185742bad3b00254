import { binary, call, field, matching, not, Scanner, textIn, textTerm, tight, type Term } from '../bus/code.ts';
import type { SynapseFlow } from './flow.ts';
import { fromVault, readHeader, readProperty } from './properties.ts';

/** What a path finds: `select(from, path)`. */
export interface Nodes extends Term {
  readonly from: Term;
  readonly path: string;
  /** The name in its last step, as written. */
  readonly last: string;
}

export const isNodes = (term: Term): term is Nodes => 'path' in term;

export const localName = ({ last }: Nodes) => last.replace(/.*:/, '');

export function nodes(from: Term, path: string, last = ''): Nodes {
  return { ...call('select', undefined, from, textTerm(path)), from, path, last };
}

export function asValue(term: Term): Term {
  return isNodes(term) ? call('selectText', 'text', term.from, textTerm(term.path)) : term;
}

export function asText(term: Term): Term {
  const value = asValue(term);
  return value.type === 'text' ? value : call('text', 'text', value);
}

export function asCondition(term: Term): Term {
  if (term.type === 'boolean') return term;
  if (isNodes(term)) return binary(call('length', 'number', term), '>', { code: '0' });
  if (term.type) return binary(term, '!=', { code: term.type === 'text' ? "''" : '0' });
  return { code: `!(${tight(term)} in [null, '', false])`, type: 'boolean' };
}

/** What a SOAP Body holds, or all of any other payload. */
export function contentOf(flow: SynapseFlow): Term {
  const body = { code: flow.slot('body') };
  return flow.maybeSoap ? binary(field(field(body, 'Envelope'), 'Body'), '??', body) : body;
}

const operators = [/^or\b/, /^and\b/, /^!?=/, /^[<>]=?/, /^[+-]/, /^(?:\*|div\b|mod\b)/];
const ours: Readonly<Record<string, string>> = { or: '||', and: '&&', '=': '==', div: '/', mod: '%' };
const stepName = /^(?:(?:child|attribute)::|@)?(?:[\p{L}_][\p{L}\d_.-]*:|\*:)?(?:[\p{L}_][\p{L}\d_.-]*|\*)/u;
const scopes: Readonly<Record<string, string>> = { ctx: 'default', trp: 'transport', axis2: 'axis2', func: 'func' };
const sameFunctions = new Map<string, [ours: string, type: Term['type'], args: number]>([
  ['contains', ['contains', 'boolean', 2]],
  ['starts-with', ['startsWith', 'boolean', 2]],
  ['ends-with', ['endsWith', 'boolean', 2]],
  ['string-length', ['length', 'number', 1]],
  ['upper-case', ['upper', 'text', 1]],
  ['lower-case', ['lower', 'text', 1]],
  ['number', ['number', 'number', 1]],
  ['floor', ['floor', 'number', 1]],
  ['ceiling', ['ceil', 'number', 1]],
  ['base64Encode', ['base64', 'text', 1]],
  ['base64Decode', ['fromBase64', 'text', 1]],
  ['url-encode', ['urlEncode', 'text', 1]],
]);

/** XPath 1.0 with Synapse's variables and functions. Namespaces are not compared, since our bodies have none. */
export class XPath {
  readonly #flow: SynapseFlow;
  readonly #scanner: Scanner;
  /** The node that a predicate is about. */
  #node: Term | undefined;

  constructor(flow: SynapseFlow, source: string) {
    this.#flow = flow;
    this.#scanner = new Scanner(source);
  }

  read(): Term {
    return this.#scanner.whole(this.#expression());
  }

  #expression(): Term {
    return this.#scanner.operators(
      operators,
      () => this.#operand(),
      (left, written, right) => this.#joined(left, ours[written] ?? written, right),
    );
  }

  #joined(left: Term, operator: string, right: Term): Term {
    if (operator === '||' || operator === '&&') return binary(asCondition(left), operator, asCondition(right));
    if (!/^[=!<>]/.test(operator)) return binary(asValue(left), operator, asValue(right));
    if (left.type === 'boolean' || right.type === 'boolean') {
      const other = left.type === 'boolean' ? right : left;
      if (other.type === 'text' && !isNodes(other) && textIn(other.code) !== undefined) this.#scanner.fail();
      return binary(asCondition(left), operator, asCondition(right));
    }
    if (isNodes(left) && left.path !== '') {
      // A comparison holds if it does for any of the nodes.
      const each = this.#lambda((node) => this.#joined(nodes(node, ''), operator, right));
      return call('some', 'boolean', left, each);
    }
    const isText =
      /^[=!]/.test(operator) &&
      (left.type === 'text' || right.type === 'text') &&
      left.type !== 'number' &&
      right.type !== 'number';
    return isText ? binary(asText(left), operator, asText(right)) : binary(asValue(left), operator, asValue(right));
  }

  #lambda(body: (node: Term) => Term): Term {
    const outer = this.#node;
    const node = { code: this.#flow.config.names.for(`node in ${outer?.code}`, 'node') };
    this.#node = node;
    const { code } = body(node);
    this.#node = outer;
    return { code: `${node.code} => ${code}` };
  }

  #operand(): Term {
    const scanner = this.#scanner;
    const quoted = scanner.take(/^(?:'[^']*'|"[^"]*")/);
    if (quoted) return textTerm(quoted.slice(1, -1));
    const number = scanner.take(/^-?\d+(?:\.\d+)?/);
    if (number) return { code: number.replace(/(?<=^-?)0+(?=\d)/, ''), type: 'number' };
    if (scanner.take('(')) {
      const inner = this.#expression();
      scanner.need(')');
      return inner;
    }
    const variable = scanner.take(/^\$(\w+(?::\w[\w.-]*)?)/);
    if (variable) return this.#variable(variable);
    const name = scanner.take(/^(?!(?:text|node)\()(?:\w+:)?([\w-]+)\s*\(/);
    return name
      ? this.#function(
          name,
          scanner.list(')', () => this.#expression()),
        )
      : this.#location();
  }

  #variable(written: string): Term {
    const [scope = '', name = ''] = written.split(':');
    const flow = this.#flow;
    if (written === 'body') return this.#steps(nodes(contentOf(flow), '', '$body'));
    if (written === 'header') return this.#steps(nodes({ code: flow.slot('body') }, 'Envelope/Header'));
    if (scope === 'url') return field({ code: 'request.query' }, name);
    if (!name || !Object.hasOwn(scopes, scope)) this.#scanner.fail();
    const value = scope === 'trp' ? readHeader(flow, name) : readProperty(flow, name, scopes[scope]);
    // A property may hold an element, with its name. Only a search below it is sure to mean the same.
    return this.#scanner.take(/^(?=\/\/)/) === undefined ? value : this.#steps(nodes(value, ''));
  }

  #location(): Term {
    const scanner = this.#scanner;
    const body = { code: this.#flow.slot('body') };
    // Synapse shows JSON to XPath inside a jsonObject, and any payload inside an envelope.
    if (scanner.take(/^\/\/jsonObject(?=\/)/)) return this.#steps(nodes(body, ''));
    if (this.#node && !scanner.take(/^\/(?!\/)/) && scanner.take(/^(?=\/\/)/) === undefined) {
      const isSelf = scanner.take(/^(?:\.(?!\.)|text\(\))/);
      return this.#steps(isSelf ? nodes(this.#node, '') : this.#step(nodes(this.#node, ''), ''));
    }
    if (scanner.take(/^(?:\/\/?\w+:Envelope\/|\/\/)?\w+:Body\b/))
      return this.#steps(nodes(contentOf(this.#flow), '', '$body'));
    if (scanner.take(/^(?:\/\w+:Envelope\/)?\w+:Header\b/)) return this.#steps(nodes(body, 'Envelope/Header'));
    scanner.need(/^\.?(?=\/\/)/);
    return this.#steps(nodes(body, ''));
  }

  #steps(start: Nodes): Nodes {
    let found = start;
    for (let slashes; (slashes = this.#scanner.take(/^\/\/?/));) {
      if (slashes === '/' && this.#scanner.take(/^(?:child::)?text\(\)/)) break;
      found = this.#step(found, slashes === '/' && found.path === '' ? '' : slashes);
    }
    return found;
  }

  #step({ from, path }: Nodes, slashes: string): Nodes {
    const scanner = this.#scanner;
    const written = scanner.need(stepName).replace('child::', '').replace('attribute::', '@');
    const local = scanner.take(/^\[\s*local-name\(\)\s*=\s*['"]([\w.-]+)['"]\s*\]/);
    let found = nodes(from, path + slashes + (local ?? written.replace(/[^@]*:/, '')), local ?? written);
    for (let isFirst = true; scanner.take('['); isFirst = false) {
      const place = scanner.take(/^(?:position\(\)\s*=\s*)?(\d+)\s*(?=\])/);
      if (place && isFirst) found = nodes(from, `${found.path}[${place}]`, found.last);
      else {
        const test = this.#lambda(() => {
          const inner = this.#expression();
          return place || inner.type === 'number' ? scanner.fail() : asCondition(inner);
        });
        found = nodes(call('filter', undefined, found, test), '', found.last);
      }
      scanner.need(']');
    }
    return found;
  }

  #function(name: string, args: readonly Term[]): Term {
    const [first, second, third] = args;
    const same = sameFunctions.get(name);
    if (same?.[2] === args.length) return call(same[0], same[1], ...args.map(asText));
    if (!first) return name === 'true' || name === 'false' ? { code: name, type: 'boolean' } : this.#scanner.fail();
    const fixed = (term: Term | undefined) => textIn(term?.code ?? '') ?? this.#scanner.fail();
    const quoted = (term: Term | undefined) => fixed(term).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    const part = (pattern: string) => call('text', 'text', call('extract', 'text', asText(first), textTerm(pattern)));
    const whole = (term: Term) => (/^[1-9]\d*$/.test(term.code) ? Number(term.code) : this.#scanner.fail());
    switch (name) {
      case 'get-property':
        if (!second) return readProperty(this.#flow, fixed(first));
        if (fixed(first) !== 'SYSTEM_DATE') return readProperty(this.#flow, fixed(second), fixed(first));
        // These letters mean the same to Java and to Luxon.
        if (!/^(?:yyyy|MM|dd|HH|mm|ss|SSS|'T'|[-/:. _])+$/.test(fixed(second))) this.#scanner.fail();
        this.#flow.remark("SYSTEM_DATE is now in UTC, not in the server's time zone.");
        return call('formatDate', 'text', call('now', 'text'), second);
      case 'vault-lookup':
        return fromVault(this.#flow.config, fixed(first));
      case 'concat':
        return call('concat', 'text', ...args.map(asValue));
      case 'string':
        return asText(first);
      case 'boolean':
        return asCondition(first);
      case 'not':
        return not(asCondition(first));
      case 'count':
        return isNodes(first) ? call('length', 'number', first) : this.#scanner.fail();
      case 'sum':
        return call(
          'sum',
          'number',
          first,
          this.#lambda((node) => asValue(nodes(node, ''))),
        );
      case 'matches':
        return matching(asText(first), fixed(second), false);
      case 'normalize-space':
        return call(
          'trim',
          'text',
          call('replacePattern', 'text', asText(first), textTerm('[ \t\r\n]+'), textTerm(' ')),
        );
      case 'substring-before':
        return part(`^([^]*?)${quoted(second)}`);
      case 'substring-after':
        return part(`${quoted(second)}([^]*)`);
      case 'substring': {
        const start = whole(second ?? this.#scanner.fail()) - 1;
        const places = third ? [start, start + whole(third)] : [start];
        return call('substring', 'text', asText(first), ...places.map((place) => ({ code: String(place) })));
      }
      default:
        return this.#scanner.fail();
    }
  }
}
