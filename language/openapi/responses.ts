import { stepsOf, type Flow } from '../flow/flow.ts';
import type { OutgoingFields } from '../flow/common.ts';
import { kindOf, stepKinds, type Step } from '../flow/step.ts';
import type { Template } from '../flow/template.ts';
import { paramsOf, type Project } from '../project/project.ts';
import { variablesAt } from '../rules/scope.ts';
import { objectOf } from '../values/objects.ts';
import { toText, type Value, type ValueObject } from '../values/value.ts';
import { defined, templateSchema } from './schemas.ts';

export const errorSchema: ValueObject = {
  type: 'object',
  properties: { error: { type: 'object', properties: { code: { type: 'string' }, message: { type: 'string' } } } },
};

const defaultErrorContent = { 'application/json': { schema: { $ref: '#/components/schemas/Error' } } };

/** What a flow may answer, by status, as far as its text shows. */
export function responsesOf(flow: Flow, project: Project, needsAuth: boolean): ValueObject {
  const { response } = flow;
  const content = response && contentOf(response, project);
  const success = response?.status ? (constantOf(response.status) ?? '2XX') : content ? '200' : '204';
  const failures = Map.groupBy(
    failuresOf(flow, project, needsAuth),
    ({ status }) => constantOf(response?.error?.status) ?? status,
  );
  const errorContent = (response?.error && contentOf(response.error, project)) ?? defaultErrorContent;
  return objectOf(
    [
      ...Array.from(failures, ([status, all]): [string, Value] => [
        status,
        { description: [...new Set(all.map(({ code }) => code))].join(', '), content: errorContent },
      ]),
      [success, defined({ description: 'Success', content })],
      ['default', { description: 'Any other failure', content: errorContent }],
    ].toSorted(([a], [b]) => (String(a) < String(b) ? -1 : String(a) > String(b) ? 1 : 0)) as [string, Value][],
  );
}

function failuresOf(flow: Flow, project: Project, needsAuth: boolean): { status: string; code: string }[] {
  const flows = reachedFrom(flow, project);
  const steps = flows.flatMap(stepsOf).filter((step) => !step.exclude);
  const stops = [...steps, ...handlersIn(flows, steps)].flatMap(({ stop }) => (typeof stop === 'object' ? [stop] : []));
  const doesIo = steps.some((step) => stepKinds[kindOf(step) ?? 'log'].doesIo);
  const timeout = flow.response?.timeout;
  return [
    paramsOf(flow, project).length > 0 && { status: '400', code: 'INVALID_REQUEST' },
    needsAuth && { status: '401', code: 'UNAUTHORIZED' },
    flow.throttle && { status: '429', code: 'TOO_MANY_REQUESTS' },
    doesIo && { status: '502', code: 'DOWNSTREAM_ERROR' },
    doesIo && { status: constantOf(timeout?.status) ?? '504', code: constantOf(timeout?.code) ?? 'TIMEOUT' },
    ...stops.map(
      ({ status, error }) =>
        status?.kind !== 'expression' && { status: constantOf(status) ?? '422', code: constantOf(error) ?? 'Refused' },
    ),
  ].filter((failure) => typeof failure === 'object');
}

/** The flow, and those that it calls or hands over to. */
function reachedFrom(flow: Flow, project: Project): Flow[] {
  const reached = new Set([flow]);
  for (const each of reached) {
    const steps = stepsOf(each);
    const names = [
      ...steps.map(({ call }) => call?.flow),
      ...[...steps, ...handlersIn([each], steps)].map(({ goto }) => goto),
    ];
    for (const name of names) reached.add(project.flows.get(name ?? '') ?? flow);
  }
  return [...reached];
}

function handlersIn(flows: readonly Flow[], steps: readonly Step[]) {
  return [...flows, ...flows.map(({ response }) => response), ...steps].flatMap((holder) => holder?.handlers ?? []);
}

function contentOf({ body, contentType, $file }: OutgoingFields, project: Project): ValueObject | undefined {
  const file = project.files.find((each) => each === $file);
  if (!body || !file) return undefined;
  const variables = new Map(variablesAt(project, file, body.node.start).map(({ name, type }) => [name, type]));
  const schema = templateSchema(body, variables);
  const isScalar = schema.type !== undefined && schema.type !== 'object' && schema.type !== 'array';
  return { [constantOf(contentType) ?? (isScalar ? 'text/plain' : 'application/json')]: { schema } };
}

function constantOf(template: Template | undefined): string | undefined {
  return template?.kind === 'constant' ? toText(template.value) : undefined;
}
