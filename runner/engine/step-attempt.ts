import { formatDuration } from '../../language/flow/quantities.ts';
import { defaultIoTimeout, kindOf, stepKinds, type Step } from '../../language/flow/step.ts';
import { fieldOf } from '../../language/values/objects.ts';
import { Bytes, type Value } from '../../language/values/value.ts';
import { compileWork } from '../steps/registry.ts';
import { Cancellation } from './cancellation.ts';
import type { CompileContext } from './context.ts';
import { asFailure, downstreamFailure, timedOut } from './failure.ts';
import type { Frame } from './frame.ts';
import { attempt } from './maybe-promise.ts';
import { compileParams, omitsEmptyLists, type ParamSource } from './params.ts';
import type { Work } from './step-work.ts';

/** The pieces of one attempt, which a step runs straight through and its handlers take one at a time. */
export interface Attempt {
  readonly work: Work;
  /** Makes the result the step's variable and `last`. */
  keep(frame: Frame, result: Value): void;
  /** When `isLenient`, what cannot be read is null. */
  readParams(frame: Frame, result: Value, isLenient: boolean): void;
  set(frame: Frame): void;
  /** The variables that `params` sets. */
  readonly paramSlots: readonly number[];
}

export async function compileAttempt(step: Step, context: CompileContext): Promise<Attempt> {
  const kind = kindOf(step);
  const declared = kind && stepKinds[kind];
  const slot = step.id === undefined ? undefined : context.slots.of(step.id);
  const bind = step.params && compileParams(step.params, context);
  const work: Work = kind ? await compileWork(kind, step, context) : () => undefined;
  return {
    work: announced(step, context, step.timeout || declared?.doesIo ? withTimeout(step, context, work) : work),
    keep(frame, result) {
      if (!declared?.result) return;
      frame.last = result;
      if (slot !== undefined) frame.assign(slot, result);
    },
    readParams(frame, result, isLenient) {
      const faults = bind?.(frame, resultSource(result, declared?.paramsFrom));
      if (faults && !isLenient) throw downstreamFailure('params', `In the step's result, ${faults}`);
    },
    set: context.assignments(step.set),
    paramSlots: (step.params ?? []).map(({ name }) => context.slots.of(name)),
  };
}

function resultSource(result: Value, bodyField: string | undefined): ParamSource {
  const bytes = fieldOf(result, 'bytes');
  const body = bodyField ? fieldOf(result, bodyField) : result;
  return {
    part: (place) => (place === 'body' ? body : place === 'header' ? fieldOf(result, 'headers') : null),
    omitsEmptyLists: bytes instanceof Bytes && omitsEmptyLists(bytes.contentType),
  };
}

function announced(step: Step, { runtime: { observer } }: CompileContext, work: Work): Work {
  if (!observer?.attemptStarted) return work;
  return (frame) => {
    observer.attemptStarted?.(frame, step);
    return work(frame);
  };
}

function withTimeout(step: Step, context: CompileContext, work: Work): Work {
  const timeoutOf = context.computed(step, 'timeout');
  const { clock } = context.runtime;
  const leavesAtOnce = Boolean(step.http ?? step.publish?.reply);
  const waitsForCommit = Boolean(step.sql ?? step.publish);
  return (frame) => {
    const ms = timeoutOf(frame) ?? defaultIoTimeout;
    const outer = frame.cancellation;
    const own = (frame.cancellation = new Cancellation(outer));
    let stopTimer: (() => void) | undefined;
    const end = (isSent: boolean) => {
      stopTimer?.();
      own.dispose();
      frame.cancellation = outer;
      if (isSent && (leavesAtOnce || (waitsForCommit && !frame.transaction))) frame.countDeparture();
    };
    return attempt(
      () => {
        const outcome = work(frame);
        // A held send is over at once, and a timer would be much of its cost.
        if (outcome instanceof Promise)
          stopTimer = clock.after(ms, () => own.cancel(timedOut(`It took longer than ${formatDuration(ms)}.`)));
        return outcome;
      },
      (outcome) => {
        end(true);
        return outcome;
      },
      (error) => {
        end(asFailure(error).facts.sent);
        throw error;
      },
    );
  };
}
