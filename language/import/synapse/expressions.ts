import { call, field, Scanner, textTerm, tight, type Term } from '../bus/code.ts';
import type { Element } from '../bus/element.ts';
import type { SynapseFlow } from './flow.ts';
import { readHeader, readProperty } from './properties.ts';
import { asValue, isNodes, nodes, XPath } from './xpath.ts';

/** A JSON path. `keys` are its fields, when it has nothing else. */
export interface JsonTerm extends Term {
  readonly keys: readonly string[] | undefined;
}

export const isJson = (term: Term): term is JsonTerm => 'keys' in term;

/** XPath, `json-eval(…)`, or a path in the `${…}` syntax of Micro Integrator 4.4. */
export function expression(flow: SynapseFlow, written: string, isJsonPath = false): Term {
  const source = written.trim();
  const [, evaluated] = /^json-eval\(([^]*)\)$/.exec(source) ?? [];
  const [, braced] = /^\$\{([^]*)\}$/.exec(source) ?? [];
  const path = evaluated ?? braced ?? (isJsonPath ? source : undefined);
  return path === undefined ? new XPath(flow, source).read() : jsonPath(flow, path, braced !== undefined);
}

function jsonPath(flow: SynapseFlow, source: string, isBraced: boolean): Term {
  const scanner = new Scanner(source);
  const name = () => scanner.need(/^[\p{L}\d_@-]+/u);
  const body = { code: flow.slot('body') };
  const root = isBraced
    ? scanner.need(/^(?:payload\b|\$|vars\.|headers\.|params\.queryParams\.|params\.pathParams\.)/)
    : scanner.take(/^\$(?:ctx:)?/);
  const roots: Readonly<Record<string, () => Term>> = {
    '$ctx:': () => call('fromJson', undefined, call('text', 'text', readProperty(flow, name()))),
    'vars.': () => readProperty(flow, name()),
    'headers.': () => readHeader(flow, name()),
    'params.queryParams.': () => field({ code: 'request.query' }, name()),
    'params.pathParams.': () => readProperty(flow, `uri.var.${name()}`),
  };
  let term = roots[root ?? '']?.() ?? body;
  let keys: string[] | undefined = term === body ? [] : undefined;
  /** Once a path may find many, the rest of it is for `select`. */
  let many: string | undefined;
  const down = (key: string) => {
    if (many !== undefined) many += `/${key}`;
    else term = field(term, key);
    keys = many === undefined ? keys?.concat(key) : undefined;
  };
  if (root === undefined) down(name());
  for (let piece; ;) {
    if (scanner.take('.length()')) return scanner.whole(call('length', 'number', many ? nodes(term, many) : term));
    if (scanner.take('[*]')) many ??= '';
    else if (scanner.take('..')) [many, keys] = [`${many ?? ''}//${name()}`, undefined];
    else if ((piece = scanner.take(/^\.?\[\s*(?:'([^'/[\]]+)'|"([^"/[\]]+)")\s*\]/))) down(piece);
    else if (many === undefined && (piece = scanner.take(/^\.?\[(0|[1-9]\d*)\]/)))
      [term, keys] = [{ code: `${tight(term)}[${piece}]` }, undefined];
    else if (scanner.take('.')) {
      if (scanner.take(/^$/) === undefined) down(name());
    } else break;
  }
  const found: JsonTerm = { ...(many ? { code: nodes(term, many).code } : term), keys };
  return scanner.whole(found);
}

/** `whole` with `value` in the place that the keys lead to. */
export function replaced(whole: Term, [key, ...rest]: readonly string[], value: string): string {
  return key === undefined
    ? value
    : `merge(${whole.code}, { ${textTerm(key).code}: ${replaced(field(whole, key), rest, value)} })`;
}

/** The `value` or `expression` of an element, with nodes left as they are. */
export function termIn(flow: SynapseFlow, element: Element): Term {
  const written = element.get('expression');
  if (written !== undefined)
    return expression(flow, written, element.get('evaluator') === 'json' && !/^\$\w+:|get-property/.test(written));
  return textTerm(element.get('value') ?? element.text);
}

export function valueIn(flow: SynapseFlow, element: Element): Term {
  const term = termIn(flow, element);
  return isNodes(term) && term.last === '$body' ? flow.payload : asValue(term);
}
