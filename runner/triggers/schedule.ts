import { spanOf } from '../../language/flow/model.ts';
import type { ScheduleTrigger } from '../../language/flow/triggers/schedule.ts';
import type { CompiledFlow } from '../engine/compile-flow.ts';
import { setupErrorAt } from '../engine/place.ts';
import { unpromptedRequest } from '../engine/request.ts';
import { runFlow } from '../engine/run-flow.ts';
import type { Runtime } from '../engine/runtime.ts';
import { sharedTurn } from '../state/shared-schedule.ts';
import { sharedStateOf } from '../state/state-of.ts';
import { nextTurn, Schedule, type Timing, type Turn } from './schedule-timer.ts';
import type { PrepareTriggers } from './triggers.ts';

const defaultDelay = 500;

/** By flow. They outlive a reload, so that saving a file neither resets a count nor overlaps a run. */
const schedulesOf = new WeakMap<Runtime, Map<string, Schedule>>();

export const prepare: PrepareTriggers = async (flows, generation) => {
  const { runtime } = generation;
  const schedules = schedulesOf.get(runtime) ?? new Map<string, Schedule>();
  schedulesOf.set(runtime, schedules);
  const planned = await Promise.all(
    flows.flatMap((flow) => {
      const written = flow.model.trigger?.schedule;
      return written && !flow.isFaulty ? timingOf(written).then((timing) => ({ flow, timing })) : [];
    }),
  );
  const state = await sharedStateOf(generation);

  async function takeTurn(flow: CompiledFlow, timing: Timing, turn: Turn & { due: number }): Promise<Turn> {
    const { clock } = runtime;
    const run = () => runFlow(flow, unpromptedRequest(clock.now()));
    if (state) return sharedTurn(state, runtime, flow.name, timing, turn, run);
    const started = clock.now();
    await run();
    return nextTurn(timing, turn, started, clock.now());
  }

  return {
    async open() {
      for (const { flow, timing } of planned) {
        const schedule = schedules.get(flow.name) ?? new Schedule(runtime.clock);
        schedules.set(flow.name, schedule);
        schedule.resume(timing, (turn) => generation.track(takeTurn(flow, timing, turn)));
        if (schedule.hasNoRuns)
          runtime.log('warn', `The schedule of ${flow.name} has no dates left, so it will not run.`);
      }
      return [];
    },
    async close(successor) {
      for (const { flow } of planned) {
        const isKept = successor?.flows.get(flow.name)?.model.trigger?.schedule !== undefined;
        schedules.get(flow.name)?.pause(isKept);
      }
    },
  };
};

async function timingOf(written: ScheduleTrigger): Promise<Timing> {
  const { every, delay = defaultDelay, cron, initialDelay, repeat, timeZone } = written;
  const refusal = (field: string, message: string) => setupErrorAt(written.$file, spanOf(written, field), message);
  const common = { key: JSON.stringify([every, delay, cron, initialDelay, repeat, timeZone]), repeat };
  if (cron !== undefined) {
    const { cronError, cronSchedule } = await import('../../language/flow/cron.ts');
    const fault = cronError(cron, timeZone);
    if (fault) throw refusal('cron', fault);
    const after = cronSchedule(cron, timeZone);
    return { ...common, followsCalendar: true, first: after, next: ({ due, ended }) => after(Math.max(due, ended)) };
  }
  if ((every ?? delay) === 0)
    throw refusal(every === 0 ? 'every' : 'delay', 'The time between runs must be more than zero.');
  return {
    ...common,
    followsCalendar: false,
    first: (now) => now + initialDelay,
    // Counting from when it was due keeps the rhythm from drifting. After a long gap, nothing is caught up.
    next: ({ due, started, ended }) =>
      every === undefined ? ended + delay : Math.max((Math.abs(started - due) < every ? due : started) + every, ended),
  };
}
