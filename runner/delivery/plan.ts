import { defaultDeadLetter, type QueueTrigger } from '../../language/flow/triggers/queue.ts';
import type { TopicTrigger } from '../../language/flow/triggers/topic.ts';
import { paramsOf } from '../../language/project/project.ts';
import type { Value } from '../../language/values/value.ts';
import type { CodecOptions } from '../codecs/options.ts';
import type { Message, QueueConnector, Source } from '../connectors/queue/contract.ts';
import type { Cancellation } from '../engine/cancellation.ts';
import type { CompiledFlow } from '../engine/compile-flow.ts';
import { backedOff } from '../engine/compile-handler.ts';
import type { Compiled } from '../engine/context.ts';
import type { Frame } from '../engine/frame.ts';
import type { MaybePromise } from '../engine/maybe-promise.ts';
import type { FlowRequest } from '../engine/request.ts';
import { resolveAddress } from './address.ts';
import type { Dedupe } from './dedupe.ts';
import { dedupeOf } from './services.ts';

/** How one flow consumes its messages: its trigger, compiled. */
export interface Plan {
  readonly flow: CompiledFlow;
  readonly connector: QueueConnector;
  readonly source: Source;
  readonly deadLetter: string;
  readonly isOrdered: boolean;
  /** The most runs that a message gets. */
  readonly runs: number;
  /** The wait after `failed` runs have failed. */
  delay(frame: Frame, failed: number): number;
  codecOf(message: Message): CodecOptions;
  /** Hears of each attempt before it runs, and may hold it back. */
  arriving?(request: FlowRequest, message: Message, closing: Cancellation): MaybePromise<void>;
  readonly filter: Compiled<boolean> | undefined;
  readonly dedupe: { readonly keys: Dedupe; readonly keyOf: Compiled<Value>; readonly lifetime: number } | undefined;
}

const defaultRedelivery = { count: 8, backoff: 3 };
const defaultDelay = 1000;
const defaultPrefetch = 200;

type Trigger = QueueTrigger & Partial<Pick<TopicTrigger, 'subscription' | 'filter' | 'exchange'>>;

export async function planFor(flow: CompiledFlow, trigger: Trigger, isTopic: boolean): Promise<Plan> {
  const { context } = flow;
  const { generation } = context;
  const { name = trigger.name ?? '', options } = resolveAddress(trigger, generation.project.folder);
  const queue = isTopic ? (trigger.subscription ?? flow.name) : name;
  const isOrdered = trigger.ordered === true;
  const concurrency = isOrdered ? 1 : (flow.model.concurrency ?? 1);
  const prefetch = trigger.prefetch ?? (isOrdered ? 1 : Math.min(Math.max(defaultPrefetch, 2 * concurrency), 65_535));
  const redelivery = trigger.redelivery ?? defaultRedelivery;
  // A faulty flow has only its trigger, whose expressions may be the fault.
  const { filter, dedupe, redelivery: written } = flow.isFaulty ? ({} as Partial<Trigger>) : trigger;
  const firstDelay = written && context.computed(written, 'delay');
  const connector = await generation.connector('queue', trigger.connector);
  const files = connector.streams ? (await import('./file-options.ts')).fileOptions(flow, trigger) : undefined;
  return {
    flow,
    connector,
    source: { queue, topic: isTopic ? name : undefined, options, prefetch, concurrency, isOrdered, files },
    deadLetter: trigger.deadLetter ?? defaultDeadLetter(queue),
    isOrdered,
    runs: redelivery.count === 'forever' ? Infinity : redelivery.count + 1,
    delay: (frame, failed) => backedOff(firstDelay?.(frame) ?? defaultDelay, redelivery, failed - 1),
    codecOf: codecFor(flow, trigger),
    filter: filter && context.condition(filter),
    dedupe: dedupe && {
      keys: await dedupeOf(generation),
      keyOf: context.value(dedupe.key),
      lifetime: dedupe.for,
    },
  };
}

/** Most clients of brokers name no content type. To a flow that reads params from the body, that means JSON. */
function codecFor({ model, context }: CompiledFlow, trigger: Trigger): Plan['codecOf'] {
  const readsBody = paramsOf(model, context.generation.project).some(({ value }) => (value.from ?? 'body') === 'body');
  const untyped = readsBody && !trigger.contentType ? { contentType: 'application/json' } : trigger;
  return ({ contentType }) => (contentType ? trigger : untyped);
}
