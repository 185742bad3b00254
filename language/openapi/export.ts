import { defaultKeyHeader, type Auth } from '../flow/auth.ts';
import type { Flow } from '../flow/flow.ts';
import { holdsExpression } from '../flow/template.ts';
import { capturesOf, type HttpTrigger } from '../flow/triggers/http.ts';
import { paramsOf, type Project } from '../project/project.ts';
import { objectOf } from '../values/objects.ts';
import { each, parsePath } from '../values/path.ts';
import { toText, type ValueObject } from '../values/value.ts';
import { errorSchema, responsesOf } from './responses.ts';
import { bodySchema, defined, paramSchema, type BodyField } from './schemas.ts';

export interface Described {
  readonly document: ValueObject;
  /** The flows that it could not describe, and why. */
  readonly leftOut: readonly string[];
}

interface PathItem {
  readonly path: string;
  readonly operations: Record<string, ValueObject>;
}

const anyMethod = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];
const capture = /\{[^{}]*\}/g;

/** A checked project's HTTP flows, as OpenAPI 3.0. */
export function describeApi(project: Project, title: string): Described {
  // OpenAPI allows one spelling of a path, so routes that differ only in the names that they capture share the first.
  const paths = new Map<string, PathItem>();
  const schemes = new Map<string, ValueObject>();
  const servers = new Set<string>();
  const leftOut: string[] = [];
  const routes = [...project.flows].flatMap(([name, flow]) =>
    flow.trigger?.http && !flow.exclude ? [{ name, flow, http: flow.trigger.http }] : [],
  );
  const hasOneListener = new Set(routes.map(({ http }) => http.connector)).size === 1;

  for (const { name, flow, http } of routes.toSorted(
    (a, b) => Number(a.http.method === 'ANY') - Number(b.http.method === 'ANY'),
  )) {
    const listener = project.connectors.get(http.connector);
    if (listener?.type !== 'listener') continue;
    const own = joined(withConstants(listener.path ?? '', project), withConstants(http.path, project));
    if (own.includes('${')) {
      leftOut.push(`${name}: its path is known only when it runs.`);
      continue;
    }
    const shape = own.replace(capture, '{}');
    const item: PathItem = paths.get(shape) ?? { path: own.replaceAll('*}', '}'), operations: {} };
    paths.set(shape, item);
    const authName = http.auth ?? listener.auth ?? 'none';
    const auth = project.auth.get(authName);
    if (auth) schemes.set(authName, schemeOf(auth));
    const host =
      holdsExpression(listener.host) || ['0.0.0.0', '::'].includes(listener.host) ? 'localhost' : listener.host;
    const url = `${listener.tls ? 'https' : 'http'}://${host}${typeof listener.port === 'number' ? `:${listener.port}` : ''}`;
    servers.add(url);

    const methods = (http.method === 'ANY' ? anyMethod : [http.method])
      .map((method) => method.toLowerCase())
      .filter((method) => !item.operations[method]);
    if (methods.length === 0) leftOut.push(`${name}: a flow on another listener has the same method and path.`);
    for (const method of methods) {
      item.operations[method] = defined({
        operationId: http.method === 'ANY' ? `${name}_${method}` : name,
        summary: flow.description,
        servers: hasOneListener ? undefined : [{ url }],
        security: auth && [{ [authName]: [] }],
        ...inputsOf(
          flow,
          http,
          project,
          new Map(capturesOf(own).map((each, index) => [each, capturesOf(item.path)[index] ?? each])),
          method,
        ),
        responses: responsesOf(flow, project, auth !== undefined),
      });
    }
  }

  const document = {
    openapi: '3.0.3',
    info: { title, version: '1.0.0' },
    servers: Array.from(servers, (url) => ({ url })),
    paths: objectOf(Array.from(paths.values(), ({ path, operations }) => [path, operations])),
    components: { schemas: { Error: errorSchema }, securitySchemes: objectOf([...schemes]) },
  };
  return { document, leftOut };
}

/** `captures` gives, for each name that the flow's path captures, the name that the document's path has there. */
function inputsOf(
  flow: Flow,
  http: HttpTrigger,
  project: Project,
  captures: ReadonlyMap<string, string>,
  method: string,
) {
  const parameters = new Map(
    Array.from(captures.values(), (name) => [
      `path ${name}`,
      { name, in: 'path', required: true, schema: { type: 'string' } } as ValueObject,
    ]),
  );
  const fields: BodyField[] = [];
  for (const { name, value: param } of paramsOf(flow, project)) {
    const { path = name, from = captures.has(name) ? 'path' : 'body' } = param;
    const isRequired = !param.optional && !param.default;
    if (from === 'body') {
      const segments = parsePath(path);
      // With `[]` in its path, a param's type and bounds are those of the whole list, which may be empty.
      if (!('error' in segments))
        fields.push(
          segments.includes(each)
            ? { path: segments, schema: {}, isRequired: false }
            : { path: segments, schema: paramSchema(param), isRequired },
        );
    } else {
      const written = (from === 'path' && captures.get(path)) || path;
      parameters.set(`${from} ${written}`, {
        name: written,
        in: from,
        required: isRequired || from === 'path',
        schema: paramSchema(param),
      });
    }
  }
  const hasBody = ['post', 'put', 'patch'].includes(method);
  return {
    parameters: parameters.size > 0 ? [...parameters.values()] : undefined,
    requestBody: hasBody
      ? {
          required: fields.some(({ isRequired }) => isRequired),
          content: { [http.contentType ?? 'application/json']: { schema: bodySchema(fields) } },
        }
      : undefined,
  };
}

function schemeOf(auth: Auth): ValueObject {
  if (auth.type === 'apiKey')
    return { type: 'apiKey', in: auth.query ? 'query' : 'header', name: auth.query ?? auth.header ?? defaultKeyHeader };
  return defined({
    type: 'http',
    scheme: auth.type === 'basic' ? 'basic' : 'bearer',
    bearerFormat: auth.type === 'jwt' ? 'JWT' : undefined,
  });
}

function joined(...parts: string[]): string {
  return `/${parts
    .flatMap((part) => part.split('/'))
    .filter(Boolean)
    .join('/')}`;
}

function withConstants(text: string, { constants }: Project): string {
  return text.replace(/\$\{\s*(\w+)\s*\}/g, (whole, name: string) => {
    const template = constants.get(name)?.value;
    return template?.kind === 'constant' ? toText(template.value) : whole;
  });
}
