import type { Runnable } from './exit.ts';
import { asFailure } from './failure.ts';
import type { Frame } from './frame.ts';
import { andThen, type MaybePromise } from './maybe-promise.ts';
import { inFrame } from './observed.ts';

/** Starts a step beside its run. It waits only when too many are under way. */
export function startAsync(frame: Frame, step: Runnable): MaybePromise<undefined> {
  const { generation } = frame.run;
  return andThen(generation.runtime.asyncSteps.acquire(frame.cancellation), () => {
    const copy = frame.fork('async');
    copy.transaction = undefined;
    copy.suspended = [];
    copy.cancellation = generation.cancellation;
    void generation.track(runDetached(copy, step));
    return undefined;
  });
}

async function runDetached(frame: Frame, step: Runnable): Promise<void> {
  try {
    await inFrame(frame, step);
  } catch (error) {
    frame.logFailure('error', 'An async step failed', asFailure(error));
  } finally {
    frame.run.generation.runtime.asyncSteps.release();
  }
}
