import { randomUUID } from 'node:crypto';
import { toText, type Value } from '../../language/values/value.ts';
import { decodeBody } from '../codecs/decode.ts';
import { typeOfFile } from '../codecs/file-types.ts';
import { planFor } from '../delivery/plan.ts';
import type { CompiledFlow } from '../engine/compile-flow.ts';
import { unpromptedRequest } from '../engine/request.ts';
import { runFlow, type Outcome } from '../engine/run-flow.ts';
import { httpRunner } from '../triggers/http-run.ts';
import { contentOf, wireFields, type Pairs, type WrittenContent } from './bodies.ts';

interface WrittenRequest extends WrittenContent {
  readonly query?: Pairs;
  readonly path?: Pairs;
  readonly method?: string;
  readonly correlationId?: string;
  readonly replyTo?: string;
  readonly fileName?: string;
  readonly auth?: { readonly user?: Value; readonly claims?: Value };
}

export type TestRequest = WrittenRequest | undefined;

export function isConsumer({ model: { trigger } }: CompiledFlow): boolean {
  return (trigger?.queue ?? trigger?.topic ?? trigger?.input) !== undefined;
}

/** Starts a flow as its trigger would. It resolves once the flow has answered, or its message has been stored. */
export async function sendRequest(
  flow: CompiledFlow,
  request: TestRequest,
  messageId: string = randomUUID(),
): Promise<Outcome | void> {
  const { trigger } = flow.model;
  if (isConsumer(flow)) return enqueue(flow, request, messageId);
  const isUnprompted = !request && !trigger?.http && (trigger?.schedule ?? trigger?.startup);
  return isUnprompted ? runFlow(flow, unpromptedRequest(flow.context.runtime.clock.now())) : call(flow, request);
}

async function call(flow: CompiledFlow, request: TestRequest): Promise<Outcome> {
  const { generation, runtime } = flow.context;
  const trigger = flow.model.trigger?.http;
  const codec = { contentType: trigger?.contentType, csv: trigger?.csv, xml: trigger?.xml };
  const { headers, body } = await contentOf(request ?? {}, codec);
  const captures = Object.fromEntries((request?.path ?? []).map(({ name, value }) => [name, toText(value)]));
  const listener = trigger && generation.project.connectors.get(trigger.connector);
  const common = listener?.type === 'listener' ? generation.settle(listener).path : undefined;
  const method = trigger?.method === 'ANY' ? (body.data.length > 0 ? 'POST' : 'GET') : trigger?.method;
  const run = await httpRunner(flow);
  return run({
    bytes: body,
    readBody: () => decodeBody(body, codec),
    headers,
    query: wireFields(request?.query),
    captures,
    path: trigger ? filledPath(`/${common ?? ''}/${trigger.path}`, captures) : null,
    method: request?.method ?? method ?? null,
    receivedAt: runtime.clock.now(),
    auth: request?.auth && { user: request.auth.user ?? null, claims: request.auth.claims ?? null },
  });
}

function filledPath(pattern: string, captures: Readonly<Record<string, string>>): string {
  return pattern.replace(/\/+/g, '/').replace(/\{([^{}*]+)(\*?)\}/g, (_, name: string, isRest: string) => {
    const value = captures[name] ?? '';
    return (isRest ? value.split('/') : [value]).map(encodeURIComponent).join('/');
  });
}

/** A topic's message goes straight to the flow's subscription, since the topic may be a pattern. */
async function enqueue(flow: CompiledFlow, request: TestRequest, id: string): Promise<void> {
  const { queue, topic, input } = flow.model.trigger ?? {};
  const trigger = (queue ?? topic ?? input)!;
  const [plan] = input
    ? await (await import('../enactor/input.ts')).inputPlans(flow)
    : [await planFor(flow, (queue ?? topic)!, !queue)];
  if (!plan)
    throw new Error(`The diagram links nothing to the input of ${flow.name} on the devices that are being run.`);
  const { connector, source } = plan;
  const contentType = trigger.contentType ?? typeOfFile(request?.fileName ?? '');
  const { headers: written, body } = await contentOf(request ?? {}, { ...trigger, contentType });
  const headers = Object.entries(written).flatMap(([name, value]) =>
    name === 'content-type' ? [] : [[name, toText(value)]],
  );
  const { correlationId, replyTo, fileName } = request ?? {};
  const content = { body: body.data, contentType: body.contentType, headers: Object.fromEntries(headers) };
  const message = { id, ...content, correlationId, replyTo, fileName };
  await connector.send([{ connector, to: { kind: 'queue', name: source.queue }, message }]);
}
