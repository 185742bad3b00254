import { textTerm } from '../import/bus/code.ts';
import { Names } from '../import/names.ts';
import { comment, literal, unlessEmpty, type Yaml, type YamlFields } from '../import/yaml.ts';
import { isObject, type Value } from '../values/value.ts';
import type { Operation, Parameter } from './operations.ts';
import { inert, paramFields, propertiesOf, sampleOf } from './schema-reading.ts';

const capture = /\{([^{}]*)\}/g;
// OpenAPI says that these are ignored as parameters.
const reservedHeaders = /^(accept|content-type|authorization)$/i;

/** The operation's parameters, each with the name of its variable. A `{name}` that nothing declares is one too. */
function inputsOf({ parameters, path }: Operation, names: Names) {
  const usable = parameters.filter(
    ({ place, name }) => place !== 'cookie' && !(place === 'header' && reservedHeaders.test(name)),
  );
  const captured = Array.from(path.matchAll(capture), ([, name]) => name);
  const inputs = usable.filter(({ place, name }) => place !== 'path' || captured.includes(name));
  const variableOf = (place: string, name: string) => names.for(`${place} ${name}`, name);
  const undeclared = captured.filter((name) => !inputs.some((each) => each.place === 'path' && each.name === name));
  return { inputs, variableOf, undeclared: undeclared.map((name) => variableOf('path', name ?? '')) };
}

function param({ schema, isRequired, place }: Parameter, more: YamlFields): Yaml {
  const fallback = isRequired || place === 'path' ? undefined : schema.raw('default');
  const optional = (!isRequired && place !== 'path' && fallback === undefined) || undefined;
  const { type, ...checks } = paramFields(schema);
  const fields = { type, ...more, default: fallback === undefined ? undefined : inert(fallback), optional, ...checks };
  return Object.values(fields).filter((field) => field !== undefined).length === 1 ? (type as string) : fields;
}

const joined = (variable: string, separator: string) => `join(${variable}, ${textTerm(separator).code})`;

/** A flow that checks the request, and answers with the specification's example until the user gives it steps. */
export function servingFlow(operation: Operation, auth: string | undefined, base: string): YamlFields {
  const { method, summary, body, answer, status } = operation;
  const names = new Names();
  const { inputs, variableOf } = inputsOf(operation, names);
  const path = literal(base + operation.path.replace(capture, (_, name: string) => `{${variableOf('path', name)}}`));
  // XML has a root around the fields, and a body that is not required may be missing altogether.
  const hasFields = body && !body.contentType.includes('xml') && !['GET', 'HEAD'].includes(method);
  const fields = (hasFields ? propertiesOf(body.schema) : [])
    .filter(({ schema }) => schema.raw('readOnly') !== true)
    .map((field) => ({ ...field, place: 'formData' }));
  const params = [...inputs, ...fields].map((input) => {
    const { name, place } = input;
    const variable = variableOf(place, name);
    const isInBody = place === 'formData';
    const written = isInBody && !/^[\w-]+$/.test(name) ? `[${JSON.stringify(name)}]` : name;
    return [
      variable,
      param(input, {
        from: isInBody ? undefined : place,
        path: place === 'path' || variable === written ? undefined : written,
      }),
    ];
  });
  const lists = inputs.flatMap(({ place, name, separator }) => {
    const variable = variableOf(place, name);
    const items = separator && `split(${joined(variable, separator)}, ${textTerm(separator).code})`;
    return items ? [[variable, `\${length(${variable}) == 0 ? [] : ${items}}`]] : [];
  });
  return {
    description: summary,
    trigger: { http: { method, path, auth } },
    params: unlessEmpty(Object.fromEntries(params)),
    set: unlessEmpty(Object.fromEntries(lists)),
    response: {
      [comment]: 'A sample answer. Add steps above it, and fill it in from their results.',
      status,
      contentType: answer?.contentType === 'application/json' ? undefined : answer && literal(answer.contentType),
      body:
        status === 204 || !answer
          ? undefined
          : sampleBody(answer.example.value ?? sampleOf(answer.schema), answer.contentType),
    },
  };
}

function sampleBody(sample: Value, contentType: string): Yaml | undefined {
  if (sample === null) return undefined;
  if (contentType.includes('json') || typeof sample === 'string') return inert(sample);
  return contentType.includes('xml') && isObject(sample)
    ? { response: inert(sample) }
    : literal(JSON.stringify(sample));
}

/** A flow with no trigger, for others to `call`. */
export function callingFlow(operation: Operation, connector: string): YamlFields {
  const { method, summary, body } = operation;
  const names = new Names(['answer']);
  const { inputs, variableOf, undeclared } = inputsOf(operation, names);
  const valueOf = (place: string, name: string) => {
    const variable = variableOf(place, name);
    const { separator } = inputs.find((input) => input.place === place && input.name === name) ?? {};
    return `\${${separator ? `length(${variable}) == 0 ? null : ${joined(variable, separator)}` : variable}}`;
  };
  const sent = (place: string) =>
    unlessEmpty(
      Object.fromEntries(
        inputs.filter((input) => input.place === place).map(({ name }) => [name, valueOf(place, name)]),
      ),
    );
  const form = sent('formData');
  const sendsBody = body !== undefined && !['GET', 'HEAD'].includes(method);
  const bodyName = sendsBody && !form ? names.take('body') : undefined;
  const params = [
    ...inputs.map((input) => [variableOf(input.place, input.name), param(input, {})]),
    ...undeclared.map((name) => [name, 'text']),
    ...(bodyName ? [[bodyName, body?.isRequired ? 'any' : { optional: true }]] : []),
  ];
  const http = {
    connector,
    method,
    path: literal(operation.path).replace(capture, (_, name: string) => valueOf('path', name)),
    query: sent('query'),
    headers: sent('header'),
    contentType: sendsBody ? literal(body.contentType) : undefined,
    body: bodyName ? `\${${bodyName}}` : sendsBody ? form : undefined,
  };
  return {
    description: summary,
    params: unlessEmpty(Object.fromEntries(params)),
    steps: [{ id: 'answer', http }],
    response: { status: '${answer.status}', body: '${answer.body}' },
  };
}
