import type { Runnable } from './exit.ts';
import { asFailure } from './failure.ts';
import type { Frame } from './frame.ts';
import { andThen, type MaybePromise } from './maybe-promise.ts';
import { inFrame } from './observed.ts';

/** Starts a step beside its run. It waits only when too many are under way. */
export function startAsync(frame: Frame, step: Runnable): MaybePromise<undefined> {
  const { generation } = frame.run;
  const places = generation.runtime.asyncSteps;
  // If those that hold the places all waited for another, none would ever come free. So it lends its own.
  if (places.isFull && isInAsync(frame)) return runDetached(frame, step);
  return andThen(places.acquire(frame.cancellation), () => {
    void generation.track(runDetached(frame, step).finally(() => places.release()));
    return undefined;
  });
}

function isInAsync({ kind, parent }: Frame): boolean {
  return kind === 'async' || (parent !== undefined && isInAsync(parent));
}

async function runDetached(frame: Frame, step: Runnable): Promise<undefined> {
  const copy = frame.fork('async');
  copy.transaction = undefined;
  copy.suspended = [];
  copy.cancellation = frame.run.generation.cancellation;
  try {
    await inFrame(copy, step);
  } catch (error) {
    copy.logFailure('error', 'An async step failed', asFailure(error));
  }
}
