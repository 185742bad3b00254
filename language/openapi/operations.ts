import type { Part } from './specification.ts';

/** One operation, the same whether it was written in OpenAPI 3 or Swagger 2. */
export interface Operation {
  readonly method: string;
  readonly path: string;
  readonly title: string;
  readonly summary: string | undefined;
  readonly group: string | undefined;
  readonly parameters: readonly Parameter[];
  readonly body: Payload | undefined;
  readonly status: number;
  readonly answer: Payload | undefined;
  /** The alternatives, each the names of the schemes that it needs. */
  readonly security: readonly (readonly string[])[];
}

export interface Parameter {
  readonly name: string;
  /** `path`, `query`, `header`, `cookie`, or Swagger's `formData`. */
  readonly place: string;
  readonly isRequired: boolean;
  readonly schema: Part;
  /** What stands between the items of a list that travels as one value. */
  readonly separator?: string | undefined;
}

export interface Payload {
  readonly contentType: string;
  readonly schema: Part;
  readonly example: Part;
  readonly isRequired: boolean;
}

const methods = new Set(['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace']);

export function operationsOf(root: Part): Operation[] {
  return root
    .get('paths')
    .entries.flatMap(([path, item]) =>
      item.entries
        .filter(([method]) => methods.has(method) && path.startsWith('/'))
        .map(([method, operation]) => readOperation(root, item, path, method, operation)),
    );
}

function readOperation(root: Part, item: Part, path: string, method: string, operation: Part): Operation {
  const inherited = (field: string) => (operation.get(field).exists ? operation : root).get(field);
  const written = [...item.get('parameters').items, ...operation.get('parameters').items].filter((each) =>
    each.text('name'),
  );
  const all = [...new Map(written.map((each) => [`${each.text('in')} ${each.text('name')}`, each])).values()];
  const swaggerBody = all.find((each) => each.text('in') === 'body' || each.text('in') === 'formData');
  const responses = operation.get('responses').entries;
  const [status = '200', response] = responses.find(([code]) => /^[23]/.test(code)) ?? [];
  return {
    method: method.toUpperCase(),
    path,
    title: operation.text('operationId') ?? `${method} ${path.replaceAll('{', 'by ')}`,
    summary: (operation.text('summary') ?? operation.text('description'))?.trim().split('\n')[0],
    group: operation.get('tags').items.map(({ value }) => String(value))[0],
    parameters: all
      .filter((each) => each.text('in') !== 'body')
      .map((each) => ({
        name: each.text('name') ?? '',
        place: each.text('in') ?? 'query',
        isRequired: each.raw('required') === true,
        schema: each.get('schema').exists ? each.get('schema') : each,
        separator: separatorOf(each),
      })),
    body: payloadOf(swaggerBody ?? operation.get('requestBody'), inherited('consumes')),
    status: Number(status.replace(/x/gi, '0')) || 200,
    answer: response && payloadOf(response, inherited('produces')),
    security: inherited('security').items.map((each) => each.entries.map(([name]) => name)),
  };
}

const separators = new Map(
  Object.entries({ csv: ',', ssv: ' ', tsv: '\t', pipes: '|', form: ',', spaceDelimited: ' ', pipeDelimited: '|' }),
);

/** Swagger joins a list with commas unless it says otherwise. OpenAPI 3 repeats one in a query, and joins one elsewhere. */
function separatorOf(parameter: Part): string | undefined {
  if (parameter.text('type') === 'array') return separators.get(parameter.text('collectionFormat') ?? 'csv');
  if (parameter.get('schema').text('type') !== 'array') return undefined;
  if (parameter.text('in') !== 'query') return ',';
  const style = parameter.text('style') ?? 'form';
  return (parameter.raw('explode') ?? style === 'form') ? undefined : separators.get(style);
}

/** OpenAPI 3 has a schema for each content type, and Swagger 2 one schema and a list of types. JSON is preferred. */
function payloadOf(holder: Part, swaggerTypes: Part): Payload | undefined {
  const isForm = holder.text('in') === 'formData';
  const types = swaggerTypes.items.map(({ value }) => String(value)).filter((type) => !isForm || type.includes('form'));
  const fallback = isForm ? 'application/x-www-form-urlencoded' : 'application/json';
  const swagger =
    isForm || holder.get('schema').exists
      ? (types.length > 0 ? types : [fallback]).map((type): [string, Part] => [type, holder])
      : [];
  const choices = [...holder.get('content').entries, ...swagger];
  const [contentType, media] = choices.find(([type]) => type.includes('json')) ?? choices[0] ?? [];
  if (contentType === undefined || !media) return undefined;
  const examples = [
    media.get('example'),
    media.get('examples').get(contentType),
    ...media.get('examples').entries.map(([, each]) => each.get('value')),
  ];
  return {
    contentType: contentType.includes('*') ? fallback : contentType,
    schema: media.get('schema'),
    example: examples.find(({ exists }) => exists) ?? media.get('example'),
    isRequired: holder.raw('required') === true,
  };
}

/** The first server's URL, with its variables at their defaults. It may be only a path. */
export function baseUrlOf(root: Part): string {
  if (root.text('swagger')) {
    const schemes = root.get('schemes').items.map(({ value }) => value);
    const host = root.text('host');
    return `${host ? `${schemes.includes('http') && !schemes.includes('https') ? 'http' : 'https'}://${host}` : ''}${root.text('basePath') ?? ''}`;
  }
  const [server] = root.get('servers').items;
  return (
    server
      ?.text('url')
      ?.replace(/\{([^{}]*)\}/g, (_, name: string) => server.get('variables').get(name).text('default') ?? name) ?? ''
  );
}
