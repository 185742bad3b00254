import { comment, literal, withComment, type YamlFields } from '../yaml.ts';
import { duration, valueOf } from './code.ts';
import { Untranslatable, type Element } from './element.ts';
import type { FlowBuilder } from './flow.ts';
import { isBookkeeping, type Step } from './prune.ts';
import { methods } from './systems.ts';
import type { Target } from './target.ts';

// What Mule and Synapse do alike.

export interface Redelivery {
  /** How many runs after the first. Below 0 is for ever. */
  readonly count?: number | undefined;
  readonly delay?: number | undefined;
  readonly backoff?: number | undefined;
}

export const usualRedelivery = 'Here it is tried 8 more times over 55 minutes, and then goes to the dead-letter queue.';

export function redeliveryOf({ count, delay, backoff }: Redelivery): YamlFields | undefined {
  if (count === undefined && delay === undefined) return undefined;
  return { count: count === undefined ? 8 : count < 0 ? 'forever' : count, delay: duration(delay), backoff };
}

/** `fields` are those of a `publish` step, less the message. With `reply`, the answer takes the message's place. */
export function publish(flow: FlowBuilder, fields: YamlFields, more: Step = {}): Step[] {
  const { body, ...rest } = flow.outgoing();
  const message = { ...fields, ...rest, body: body === '${request.bytes}' ? undefined : (body ?? '') };
  if (!fields.reply) return [{ publish: message, ...more }];
  const id = flow.target.names.take('reply');
  return [
    { id, publish: message, ...more },
    flow.receive({ payload: `${id}.bytes`, body: `${id}.body`, headers: `${id}.headers` }),
  ];
}

/** A service that answers on a fixed queue would never be heard. */
export function ownReplyQueue(target: Target, at: Element, original: string): string {
  return target.note(
    at,
    `The answer is awaited on a queue of the runner's own, not on ${original}. The service must answer to the message's reply address.`,
  );
}

export function httpMethod(written: string): string {
  const method = written.includes('${') ? written : written.trim().toUpperCase();
  if (!method.includes('${') && !methods.includes(method)) throw new Untranslatable(`the method ${written}`);
  return method;
}

export function httpResponse(flow: FlowBuilder, headers?: YamlFields): YamlFields {
  const status = flow.slot('status');
  const content = flow.outgoing(headers);
  return { status: status === '200' && content.body ? undefined : valueOf(status), ...content };
}

/**
 * Adds a flow for an HTTP route. Ours take one method or all, so for several, the first flow has the steps and the others
 * hand over to it. A route that is taken gets a path of its own.
 */
export function addHttpFlow(
  target: Target,
  at: Element,
  group: string,
  name: string,
  route: Route,
  flow: (head: YamlFields) => YamlFields,
): void {
  const { connector } = route;
  const all = route.methods.filter((method) => methods.includes(method));
  for (const [index, method] of (all.length > 0 ? all : [undefined]).entries()) {
    const isFree = target.systems.claimRoute(connector, method ?? 'ANY', route.path);
    const path = isFree ? route.path : `/${name}${route.path}`;
    const remark = isFree
      ? undefined
      : target.note(at, `Another flow answers at ${route.path}, so this one is at ${path}.`);
    const trigger = withComment({ http: { connector, method, path: literal(path) } }, remark);
    if (index === 0) target.draft.addFlow(group, name, flow({ trigger }));
    else target.draft.addFlow(group, target.flowNames.take(`${name} ${method}`), { trigger, steps: [{ goto: name }] });
  }
}

export interface Route {
  readonly connector: string | undefined;
  /** None is all. */
  readonly methods: readonly string[];
  readonly path: string;
}

/** A path as our triggers take it. `capture` names the variable for each `{name}`. */
export function routePath(target: Target, pieces: readonly string[], capture: (name: string) => string): string {
  const segments = pieces.join('/').split('/').filter(Boolean);
  const seen = new Set<string>();
  const once = (name: string) => (seen.has(name) ? target.names.take(name) : (seen.add(name), name));
  const written = segments.map((segment, index) => {
    const name = /^\{\+?([^{}]+)\}$/.exec(segment)?.[1];
    if (name) return `{${once(capture(name))}}`;
    if (!/[*{}]|^:/.test(segment)) return segment.replaceAll('?', '%3F');
    return `{${once(capture('rest'))}${index === segments.length - 1 && segment.includes('*') ? '*' : ''}}`;
  });
  return `/${written.join('/')}`;
}

const leaves = (steps: readonly Step[]): Step[] =>
  steps.flatMap((step) => [
    step,
    ...leaves(step.steps ?? step.choose ?? step.split?.steps ?? step.fanOut?.branches ?? []),
  ]);
const computes = (step: Step) => !isBookkeeping(step) && /\$\{(?!\w+\})/.test(JSON.stringify(step.set ?? {}));
const mayFail = (step: Step) =>
  ['http', 'sql', 'publish', 'call', 'split', 'fanOut', 'notImported'].some((kind) => kind in step) ||
  typeof step.stop === 'object' ||
  computes(step);

/** Whether a message flow stores or sends something, and may fail after that. */
export function mayFailAfterWriting(steps: readonly Step[]): boolean {
  const work = leaves(steps).filter(mayFail);
  return work.slice(0, -1).some((step) => step.publish || step.sql || step.call);
}

/**
 * Catches failures inside the transaction, so that what was done before them commits; `onError` would undo it.
 * `recovery` must read the failure from the variable of the slot `failure`. With `when`, other failures go on to `onError`.
 */
export function caughtInside(
  flow: FlowBuilder,
  steps: readonly Step[],
  recovery: readonly Step[],
  when?: string,
): Step[] {
  const id = flow.target.names.take('caught');
  const handlers = [
    { on: 'error', when, set: { [flow.target.shadow('failure')]: '${error}' } },
    { on: 'error', when, goto: id },
  ];
  const guarded = (step: Step): Step => {
    if (step.async) return step;
    if (typeof step.stop === 'object') return { steps: [step], handlers };
    if (mayFail(step) || step.handlers || step.transaction)
      return { ...step, handlers: [...(step.handlers ?? []), ...handlers] };
    if (step.choose) return { ...step, choose: step.choose.map(guarded) };
    return step.steps ? { ...step, steps: step.steps.map(guarded) } : step;
  };
  const remark = 'A failure comes here inside the transaction, so what was done before it commits, as in the original.';
  return [
    ...steps.map(guarded),
    ...(steps.at(-1)?.stop === 'success' && !steps.at(-1)?.when ? [] : [{ stop: 'success' }]),
    { [comment]: remark, id, steps: recovery },
  ];
}
