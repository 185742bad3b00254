import { isSecretName } from '../../language/flow/secret-name.ts';
import type { Step } from '../../language/flow/step.ts';
import type { Template } from '../../language/flow/template.ts';
import { parseForm, percentEncode } from '../../language/formats/form.ts';
import { asList, caseless, objectOf } from '../../language/values/objects.ts';
import { toText, type Bytes, type ValueObject } from '../../language/values/value.ts';
import { mediaTypeOf } from '../codecs/media-type.ts';
import { soap12 } from '../codecs/soap.ts';
import type { Call } from '../connectors/http/call.ts';
import type { HttpClient } from '../connectors/http/client.ts';
import type { CompileContext, Compiled } from '../engine/context.ts';
import { internalFailure } from '../engine/failure.ts';
import { andThen, type MaybePromise } from '../engine/maybe-promise.ts';
import type { Sent } from '../engine/observer.ts';
import { compileOutgoing, encodeContent, type Headers } from '../engine/outgoing.ts';
import { addHeaders, sameName, withDefaults } from '../http/headers.ts';
import { compileTarget, pathAndQuery, type Target } from './http-target.ts';

type Http = NonNullable<Step['http']>;

/** A call, as flow tests and the debugger see it. The connector's `auth` is added after this. */
export class SentCall implements Sent {
  readonly call: Call;
  readonly body: Bytes | undefined;

  constructor(call: Call, body: Bytes | undefined) {
    this.call = call;
    this.body = body;
  }

  addHeader(name: string, value: string): void {
    addHeaders(this.call.headers, { [name]: value });
  }

  get method(): string {
    return this.call.method;
  }

  get path(): string {
    return this.call.path.replace(/\?.*/s, '');
  }

  get query(): ValueObject {
    return parseForm(this.call.path.slice(this.path.length));
  }

  get headers(): ValueObject {
    return caseless(objectOf(Object.entries(this.call.headers).map(([name, value]) => [name.toLowerCase(), value])));
  }
}

/** What an Enactor diagram says of a call. The step's own fields come first. */
export interface Endpoint {
  readonly target: Target;
  readonly method: string | undefined;
  readonly action: string | undefined;
  readonly headers: Headers;
}

export function compileRequest(
  fields: Http,
  client: HttpClient,
  context: CompileContext,
  endpointOf?: Compiled<Endpoint>,
): Compiled<MaybePromise<SentCall>> {
  const targetOf = endpointOf ? undefined : compileTarget(fields, client.base, context);
  const methodOf = context.computed<string>(fields, 'method');
  const queryOf = compileQuery(fields, context);
  const actionOf = fields.soapAction && context.text(fields.soapAction);
  const { common, contentType, setsAuthorization } = inherited(fields, client);
  const contentOf = compileOutgoing({ ...fields, contentType }, context);

  return (frame) => {
    const endpoint = endpointOf?.(frame);
    const target = endpoint?.target ?? targetOf!(frame);
    const path = pathAndQuery(target, queryOf(frame));
    const content = contentOf(frame);
    const method = methodOf(frame) ?? endpoint?.method ?? (fields.body ? 'POST' : 'GET');
    const action = actionOf?.(frame) ?? endpoint?.action;
    return andThen(encodeContent(content), (body) => {
      const headers = endpoint
        ? withDefaults(content.headers, withDefaults(endpoint.headers, common))
        : addHeaders({ ...common }, content.headers);
      if (target.authorization && !setsAuthorization) headers.Authorization = target.authorization;
      if (body) headers['Content-Type'] = body.contentType ?? 'application/octet-stream';
      if (action !== undefined) addAction(headers, action, body?.contentType);
      return new SentCall({ method, origin: target.origin, path, headers, body: body?.data ?? null }, body);
    });
  };
}

/** What the step takes over from its connector: every header that it does not name itself. */
function inherited(fields: Http, client: HttpClient) {
  const own = (fields.headers ?? []).map(({ name }) => name);
  const sets = (wanted: string, names = [...own, ...Object.keys(client.headers)]) =>
    names.some((name) => sameName(name, wanted));
  const common: Headers = sets('User-Agent') ? {} : { 'User-Agent': 'Millrace' };
  let fallbackType = fields.soapAction && 'text/xml; charset=utf-8';
  for (const [name, value] of Object.entries(client.headers)) {
    if (sameName(name, 'Content-Type')) fallbackType = String(value);
    else if (!sets(name, own)) addHeaders(common, { [name]: value });
  }
  const fallback: Template | undefined =
    fallbackType && !sets('Content-Type', own)
      ? { kind: 'constant', node: fields.$node, value: fallbackType }
      : undefined;
  return { common, contentType: fields.contentType ?? fallback, setsAuthorization: sets('Authorization') };
}

function compileQuery({ query = [] }: Http, context: CompileContext): Compiled<string> {
  const fields = query.map(({ name, value }) => ({
    name: percentEncode(name),
    evaluate: (isSecretName(name) ? context.secret : context).value(value),
  }));
  return (frame) => {
    let text = '';
    for (const { name, evaluate } of fields) {
      for (const item of asList(evaluate(frame))) {
        if (item !== null) text += `${text && '&'}${name}=${percentEncode(toText(item))}`;
      }
    }
    return text;
  };
}

export function addAction(headers: Headers, action: string, contentType: string | undefined): void {
  if (/["\\\p{Cc}]/u.test(action)) throw internalFailure('A `soapAction` is a URI, without quotes or line breaks.');
  if (mediaTypeOf(contentType).type === soap12) headers['Content-Type'] = `${contentType}; action="${action}"`;
  else headers.SOAPAction = `"${action}"`;
}
