import { formatDuration } from '../../language/flow/quantities.ts';
import { Cancellation } from '../engine/cancellation.ts';
import { compileStep } from '../engine/compile-step.ts';
import { timedOut } from '../engine/failure.ts';
import type { Frame } from '../engine/frame.ts';
import { attempt, type MaybePromise } from '../engine/maybe-promise.ts';
import { inFrame } from '../engine/observed.ts';
import { included } from '../engine/sequence.ts';
import type { CompileWork } from '../engine/step-work.ts';
import { withTransaction } from '../engine/transaction-scopes.ts';
import { concluded, runAlone, runEach } from './parallel.ts';

interface Branch {
  /** Its id, else its index. */
  readonly label: string | number;
  run(frame: Frame): MaybePromise<void>;
}

export const compile: CompileWork<'fanOut'> = async (fields, context, step) => {
  const { parallel, stopOnError, maxFailures, proceedAfter } = fields;
  const mayBeLeftBehind = maxFailures !== 0 || proceedAfter !== undefined;
  const branches: Branch[] = [];
  for (const branch of included(fields.branches)) {
    const run = await compileStep(branch, context);
    branches.push({
      label: branch.id ?? branches.length,
      run: withTransaction(undefined, mayBeLeftBehind, (frame) => runAlone(frame, run)),
    });
  }

  return async (frame) => {
    const cancellation = new Cancellation(frame.cancellation);
    const giveUp = () => cancellation.cancel(timedOut(`It was not done after ${formatDuration(proceedAfter ?? 0)}.`));
    const stopTimer = proceedAfter === undefined ? undefined : context.runtime.clock.after(proceedAfter, giveUp);
    const ended = new Map<Branch, Frame>();

    function runBranch(branch: Branch): MaybePromise<unknown> {
      if (cancellation.reason) return undefined;
      const copy = frame.fork('branch');
      copy.cancellation = cancellation;
      copy.assigned = new Set();
      return attempt(
        () => inFrame(copy, branch.run),
        () => ended.set(branch, copy),
        (error) => {
          if (cancellation.reason) return undefined;
          ended.set(branch, copy);
          throw error;
        },
      );
    }

    const failures = await runEach(
      frame,
      branches.values(),
      { width: parallel ? Infinity : 1, stopOnError },
      runBranch,
    ).finally(() => {
      stopTimer?.();
      cancellation.dispose();
    });
    for (const branch of branches) merge(frame, ended.get(branch));
    const unfinished = branches.filter((branch) => !ended.has(branch)).map((branch) => branch.label);
    if (cancellation.reason)
      frame.log('warn', `Going on without ${unfinished.join(', ')}. ${cancellation.reason.message}`, step);
    return concluded(
      frame,
      { unfinished },
      failures.map((each) => ({ ...each, item: each.item.label })),
      fields,
    );
  };
};

function merge(frame: Frame, branch: Frame | undefined): void {
  for (const slot of branch?.assigned ?? []) frame.assign(slot, branch?.variables[slot] ?? null);
}
