import { duration, interpolated, template, termOf, tight, valueOf, wholeNumber, type Parts } from '../bus/code.ts';
import { httpMethod, httpResponse } from '../bus/common.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import { variablesIn, type Step } from '../bus/prune.ts';
import { guarded, guardedQuery } from '../bus/secrets.ts';
import { literal, unlessEmpty, type Yaml, type YamlFields } from '../yaml.ts';
import { holderOf, titleOf, type MuleFlow } from './app.ts';
import type { Endpoint } from './endpoint.ts';
import { partsOf, textOf } from './mel.ts';
import { enriching } from './message.ts';

/** The names and values in the elements of a builder. A fixed secret goes to .env. */
function entriesOf(flow: MuleFlow, builders: readonly (Element | undefined)[], kind: string): [string, Parts][] {
  return builders
    .flatMap((builder) => builder?.all(kind) ?? [])
    .map((entry) => {
      const name = flow.app.resolved(entry.get('headerName') ?? entry.get('paramName') ?? entry.required('name'));
      if (/[#$][[{]/.test(name)) throw new Untranslatable('a name that is not fixed');
      return [name, guarded(flow.app.draft, name, partsOf(flow, entry, entry.required('value')))];
    });
}

function headersOf(
  flow: MuleFlow,
  builders: readonly (Element | undefined)[],
): { headers: YamlFields; contentType?: Yaml } {
  const entries = entriesOf(flow, builders, 'header').map(([name, parts]) => [name, template(parts)] as const);
  const type = entries.find(([name]) => name.toLowerCase() === 'content-type');
  return {
    headers: Object.fromEntries(entries.filter((entry) => entry !== type)),
    ...(type && { contentType: type[1] }),
  };
}

/** The response of a flow with a listener. */
export function responseOf(flow: MuleFlow, listener: Element): YamlFields {
  const builder = listener.child('response-builder');
  const { headers, ...type } = headersOf(flow, [builder]);
  const written = builder?.get('statusCode');
  const status =
    written &&
    (wholeNumber(written) ?? valueOf(`${tight(termOf(partsOf(flow, builder!, written)))} ?? ${flow.slot('status')}`));
  // Mule answers 200 even with no body.
  return { ...httpResponse(flow, headers), ...type, status: status || valueOf(flow.slot('status')) };
}

/** Sends the message, and takes the answer in its place. */
function request(
  flow: MuleFlow,
  at: Element,
  fields: YamlFields,
  timeout: number | undefined,
  isAwaited = true,
): Step[] {
  if (!isAwaited) return [{ http: fields, timeout: duration(timeout || undefined) }];
  const id = flow.app.names.take(titleOf(at)?.replace(/^HTTPS?$/, '') || 'answer', 'answer');
  const answer = { payload: `${id}.bytes`, body: `${id}.body`, headers: `${id}.headers`, answerStatus: `${id}.status` };
  return [{ id, http: fields, timeout: duration(timeout || undefined) }, flow.receive(answer)];
}

function addressOf(
  flow: MuleFlow,
  title: string | undefined,
  origin: string,
  written: string,
  account: Account,
): YamlFields {
  const path = guardedQuery(flow.app.draft, written);
  const isFixed = variablesIn(origin).every((name) => name === 'env' || Object.hasOwn(flow.app.draft.constants, name));
  if (isFixed)
    return {
      connector: flow.app.systems.service(title ?? 'backend', origin, account),
      path: path === '/' ? undefined : path,
    };
  if (account.username) throw new Untranslatable('a password for a host that is not fixed');
  return { url: origin + path };
}

interface Account {
  readonly username?: string | undefined;
  readonly password?: string | undefined;
}

function originOf(isSecure: boolean, host: string | undefined, port: string | undefined): string {
  if (!host) throw new Untranslatable('no host');
  return `http${isSecure ? 's' : ''}://${host}${port && port !== (isSecure ? '443' : '80') ? `:${port}` : ''}`;
}

const joined = (...pieces: (string | undefined)[]) => `/${pieces.filter(Boolean).join('/')}`.replace(/\/{2,}/g, '/');

export function httpRequest(flow: MuleFlow, element: Element): Step[] {
  const { app } = flow;
  const config = app.need(element.required('config-ref'));
  const own = (attribute: string) => holderOf([element, config], attribute);
  const builder = element.child('request-builder');
  const builders = [...(builder?.all('builder') ?? []).map((each) => app.need(each.required('ref'))), builder];
  const basic = config.child('basic-authentication');
  basic?.get('preemptive');
  const unknownAuth = config.parts.find((part) => part !== basic && /authentication$|grant-type$/.test(part.name));
  const basePath = joined(config.get('basePath')).replace(/\/$/, '');
  const isBaseFixed = !/#\[|(?<!\$)\{/.test(basePath);
  const captures = new Map(entriesOf(flow, builders, 'uri-param'));
  const pathParts = partsOf(
    flow,
    element,
    app.resolved(joined(isBaseFixed ? '' : basePath, element.get('path'))),
  ).flatMap((part) =>
    typeof part === 'string'
      ? interpolated(part, /\{([\w.-]+)\}/g, ([whole, name]) =>
          captures.has(name!) ? termOf(captures.get(name!)!) : whole,
        )
      : [part],
  );
  const isSecure = app.resolved(config.get('protocol') ?? '').toUpperCase() === 'HTTPS';
  const origin = originOf(isSecure, textOf(flow, own('host'), 'host'), textOf(flow, own('port'), 'port'));
  const account = { username: app.setting(basic, 'username'), password: app.setting(basic, 'password') };
  const address = addressOf(
    flow,
    config.get('name'),
    origin + (isBaseFixed ? template(app.parts(config, app.resolved(basePath).replace(/^\/+/, '/'))) : ''),
    template(pathParts),
    account,
  );
  const method = httpMethod(textOf(flow, element, 'method') ?? 'GET');
  const query = unlessEmpty(
    Object.fromEntries(entriesOf(flow, builders, 'query-param').map(([name, parts]) => [name, template(parts)])),
  );
  const hasBody = !/^(?:GET|HEAD|OPTIONS)$/.test(method) && own('sendBodyMode')?.get('sendBodyMode') !== 'NEVER';
  const steps = enriching(flow, element, () => {
    const { headers, ...type } = headersOf(flow, builders);
    const fields = {
      ...address,
      method,
      query,
      ...flow.outgoing(headers, hasBody),
      ...(hasBody && type),
      accept: acceptOf(flow, element),
    };
    return request(flow, element, fields, app.number(own('responseTimeout'), 'responseTimeout'));
  });
  return [...(unknownAuth ? [app.notImported(unknownAuth)] : []), ...steps];
}

/** The statuses of 400 or more that a validator lets pass. */
function acceptOf(flow: MuleFlow, element: Element): Yaml | undefined {
  const validator = element.child('success-status-code-validator', 'failure-status-code-validator');
  if (!validator) return undefined;
  const ranges = flow.app
    .resolved(validator.required('values'))
    .split(',')
    .map((range) => range.split('..').map(Number));
  const passes = (status: number) =>
    ranges.some(([from, to = from]) => from! <= status && status <= to!) === validator.name.startsWith('success');
  const accepted = [4, 5].flatMap((hundred): Yaml[] => {
    const statuses = Array.from({ length: 100 }, (_, index) => hundred * 100 + index).filter(passes);
    return statuses.length === 100 ? [`${hundred}xx`] : statuses;
  });
  return accepted.length > 0 ? accepted : undefined;
}

/** An outbound endpoint of the older HTTP transport. */
export function httpEndpoint(flow: MuleFlow, endpoint: Endpoint): Step[] {
  const { element } = endpoint;
  const text = (attribute: string) => textOf(flow, endpoint.holder(attribute), attribute);
  const account = { username: endpoint.setting('user'), password: endpoint.setting('password') };
  const whole = text('address');
  const address = whole
    ? flow.app.systems.address(whole, undefined, account.username ? account : undefined)
    : addressOf(
        flow,
        undefined,
        originOf(endpoint.isSecure, text('host'), text('port')),
        joined(text('path')),
        account,
      );
  const method = httpMethod(text('method') ?? 'POST');
  const hasBody = !/^(?:GET|HEAD|OPTIONS)$/.test(method);
  const contentType = endpoint.known('contentType') ?? endpoint.known('mimeType');
  const fields = {
    ...address,
    method,
    ...flow.outgoing({}, hasBody),
    ...(hasBody && contentType && { contentType: literal(contentType) }),
  };
  endpoint.get('connector-ref');
  return request(
    flow,
    element,
    fields,
    endpoint.number('responseTimeout'),
    endpoint.get('exchange-pattern') !== 'one-way',
  );
}
