import { cronError, cronSchedule } from '../../language/flow/cron.ts';
import { spanOf } from '../../language/flow/model.ts';
import type { QueueTrigger } from '../../language/flow/triggers/queue.ts';
import type { FileOptions } from '../connectors/queue/contract.ts';
import type { CompiledFlow } from '../engine/compile-flow.ts';
import { setupErrorAt } from '../engine/place.ts';
import { streamsBody } from '../engine/streams-body.ts';

export function fileOptions(flow: CompiledFlow, trigger: QueueTrigger): FileOptions {
  const { pattern, minAge, archive } = trigger;
  return {
    pattern,
    minAge,
    archive,
    schedule: flow.isFaulty ? undefined : scheduleOf(trigger),
    streams: streamsBody(flow),
  };
}

/** The rules cannot see a `poll` that comes from the environment. */
function scheduleOf(trigger: QueueTrigger): FileOptions['schedule'] {
  const { poll } = trigger;
  if (poll === undefined) return undefined;
  const fault = typeof poll === 'string' ? cronError(poll) : poll === 0 && '`poll` cannot be 0.';
  if (fault) throw setupErrorAt(trigger.$file, spanOf(trigger, 'poll'), fault);
  if (typeof poll === 'number') return { first: (now) => now, next: (now) => now + poll };
  const cron = cronSchedule(poll, undefined);
  const next = (now: number) => cron(now) ?? Infinity;
  return { first: next, next };
}
