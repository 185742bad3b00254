import type { Value, ValueObject } from '../../language/values/value.ts';
import { counted } from '../../language/wording.ts';
import { breathe } from '../engine/clock.ts';
import type { Runnable } from '../engine/exit.ts';
import { asFailure, internalFailure, type Failure } from '../engine/failure.ts';
import type { Frame } from '../engine/frame.ts';
import { andThen, attempt, type MaybePromise } from '../engine/maybe-promise.ts';
import { turnsPerBreath } from '../engine/sequence.ts';
import { FailedResult } from '../engine/step-work.ts';

// What `split` and `fanOut` share: running many, and what becomes of their failures.

export interface FailurePolicy {
  readonly stopOnError?: boolean | undefined;
  readonly maxFailures: number | 'all';
}

export interface ItemFailure {
  readonly index: number;
  readonly item: Value;
  readonly failure: Failure;
}

interface Pace {
  readonly width: number;
  readonly stopOnError: boolean | undefined;
  /** No more start once more than this many have failed. */
  readonly failureLimit?: number;
}

/** Runs `each` for the items, `width` at a time, and waits for all that it started. Gives the failures in input order. */
export async function runEach<Item>(
  frame: Frame,
  items: { next(): MaybePromise<IteratorResult<Item>> },
  { width, stopOnError, failureLimit = Infinity }: Pace,
  each: (item: Item, index: number) => MaybePromise<unknown>,
): Promise<{ index: number; item: Item; failure: Failure }[]> {
  const failures: { index: number; item: Item; failure: Failure }[] = [];
  const { cancellation } = frame;
  let running = 0;
  let wake: (() => void) | undefined;
  const anyEnded = () => new Promise<void>((resolve) => (wake = resolve));
  const ended = () => {
    running--;
    wake?.();
  };

  try {
    for (let index = 0; !cancellation.reason && failures.length <= (stopOnError ? 0 : failureLimit); index++) {
      const pulled = items.next();
      const next = pulled instanceof Promise ? await cancellation.race(pulled) : pulled;
      // An item may have failed while this one was on its way.
      if (next.done || (stopOnError && failures.length > 0)) break;
      const item = next.value;
      const failed = (error: unknown) => void failures.push({ index, item, failure: asFailure(error) });
      const work = attempt(
        () => each(item, index),
        () => undefined,
        failed,
      );
      if (work instanceof Promise) {
        running++;
        void work.then(ended);
      }
      while (running >= width) await anyEnded();
      if ((index + 1) % turnsPerBreath === 0) await breathe(frame.run.generation.runtime.clock);
    }
  } finally {
    while (running > 0) await anyEnded();
  }
  cancellation.throwIfCancelled();
  return failures.sort((a, b) => a.index - b.index);
}

/** Runs an item's or a branch's steps, where `stop: success` ends just that one. */
export function runAlone(frame: Frame, steps: Runnable): MaybePromise<void> {
  return andThen(steps(frame), (exit) => {
    if (exit && exit.to !== 'response')
      throw internalFailure(`\`goto: ${exit.target}\` cannot leave a split or fanOut.`);
  });
}

/** The step's result. It fails with the first error, unless the policy allows that many. */
export function concluded(
  frame: Frame,
  result: ValueObject,
  failed: readonly ItemFailure[],
  { maxFailures }: FailurePolicy,
): ValueObject | FailedResult {
  const failures = failed.map(({ index, item, failure }) => ({ index, item, error: frame.errorValue(failure) }));
  const whole = { ...result, failures };
  const [first] = failed;
  if (!first) return whole;
  if (maxFailures !== 'all' && failed.length > maxFailures)
    return new FailedResult(whole, first.failure.with({ byHandler: undefined }));
  frame.logFailure('warn', `Going on after ${counted(failed.length, 'tolerated failure')}, the first`, first.failure);
  return whole;
}
