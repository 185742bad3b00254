import { fieldOf, type Item } from '../../language/enactor/diagram.ts';
import { propertyNamed, render, type Scope } from '../../language/enactor/evaluate.ts';
import { parseTemplate, type Expression, type Template } from '../../language/enactor/expression.ts';
import { endpointHolders } from '../../language/enactor/places.ts';
import { pairsOf } from '../../language/enactor/read.ts';
import { percentEncode } from '../../language/formats/form.ts';
import { attributeOf } from '../../language/source/xml-tree.ts';
import { ValueError } from '../../language/values/error.ts';
import { toText, type Value } from '../../language/values/value.ts';
import { httpUrl } from '../connectors/http/call.ts';
import type { Compiled } from '../engine/context.ts';
import { headerText } from '../engine/outgoing.ts';
import type { Endpoint } from '../steps/http-request.ts';
import { targetOf, withoutClimbing } from '../steps/http-target.ts';
import type { Outlet } from './output.ts';
import { explained } from './queue-name.ts';

export interface Account {
  readonly url?: string;
  readonly username?: string;
  readonly password?: string;
}

/** The first value that a connection's provider, its web service or that service's group has. */
function settingOf(holders: readonly Item[], tag: string) {
  return holders.map((holder) => fieldOf(holder, tag)).find(Boolean);
}

/** The content type that the endpoint takes, where it is not JSON. */
export function contentTypeOf({ wire: { link } }: Outlet): string | undefined {
  const holders = endpointHolders(link);
  const isSoap = holders.some((holder) =>
    /soap/i.test(holder.element.local + attributeOf(holder.endpoint, 'type')?.value),
  );
  if (isSoap || settingOf(holders, 'soapAction')) return 'text/xml; charset=utf-8';
  return /xml/i.test(settingOf(holders, 'payloadFormat')?.value ?? '') ? 'application/xml' : undefined;
}

/** The diagram gives only the path and query. The origin is always one that the project names, as `base`. */
export function compileEndpoint(
  { wiring: { estate }, wire: { link }, variablesOf }: Outlet,
  base: URL,
  account: Account = {},
): Compiled<Endpoint> {
  const holders = endpointHolders(link);
  const url = parseTemplate(account.url === undefined ? (settingOf(holders, 'url')?.value ?? '') : '');
  const action = settingOf(holders, 'soapAction');
  const actionTemplate = action && parseTemplate(action.value);
  const method = settingOf(holders, 'httpMethod')?.value.toUpperCase();
  const [headers = [], query = []] = (['headers', 'queryParams'] as const).map((list) =>
    holders
      .toReversed()
      .flatMap((holder) => pairsOf(holder, list))
      .map(({ name, value }) => [name.value, parseTemplate(value?.value ?? '')] as const),
  );
  const { username, password = '' } = account;
  const signIn =
    username === undefined ? undefined : `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;

  return (frame) =>
    explained('The endpoint', () => {
      const scope = { properties: estate.properties, variable: variablesOf(frame) };
      const target = targetOf(under(base, withoutClimbing(renderUrl(url, scope))));
      const added = query.map(([name, value]) => `${percentEncode(name)}=${percentEncode(render(value, scope))}`);
      return {
        target: {
          ...target,
          query: [target.query, ...added].filter(Boolean).join('&'),
          authorization: signIn ?? target.authorization,
        },
        method,
        action: actionTemplate && render(actionTemplate, scope),
        headers: Object.fromEntries(headers.map(([name, value]) => [name, headerText(name, render(value, scope))])),
      };
    });
}

/** A leading part stands for the server, which the connector names anyway, so it may go without a value. */
function renderUrl(template: Template, scope: Scope): string {
  const [first = '', ...rest] = template.parts;
  let start = '';
  try {
    start = render({ parts: [first] }, scope);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
  }
  return start + render({ parts: rest }, scope, encoded);
}

function encoded(value: Value, expression: Expression): string {
  return propertyNamed(expression) ? toText(value) : percentEncode(toText(value));
}

/** The path and query of a URL, whole or not, below another. A common path that both have is not doubled. */
function under(base: URL, written: string): URL {
  if (written === '') return base;
  const { pathname, search } = httpUrl(written) ?? new URL(`${base.origin}/${written.replace(/^\//, '')}`);
  const folder = base.pathname.replace(/\/$/, '');
  const url = new URL(base);
  url.pathname = `${pathname}/`.startsWith(`${folder}/`) ? pathname : folder + pathname;
  url.search = [base.search, search]
    .map((each) => each.slice(1))
    .filter(Boolean)
    .join('&');
  return url;
}
