/** Work that does no I/O finishes at once; only work that waits pays for a promise. */
export type MaybePromise<T> = T | Promise<T>;

export function andThen<T, U>(value: MaybePromise<T>, next: (value: T) => MaybePromise<U>): MaybePromise<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** `try` and `catch` for work that may or may not wait. */
export function attempt<T, U>(
  work: () => MaybePromise<T>,
  succeeded: (value: T) => MaybePromise<U>,
  failed: (error: unknown) => MaybePromise<U>,
): MaybePromise<U> {
  let value: MaybePromise<T>;
  try {
    value = work();
  } catch (error) {
    return failed(error);
  }
  return value instanceof Promise ? value.then(succeeded, failed) : succeeded(value);
}

/** `try` and `finally` for work that may or may not wait. */
export function always<T>(work: () => MaybePromise<T>, afterwards: () => void): MaybePromise<T> {
  return attempt(
    work,
    (value) => {
      afterwards();
      return value;
    },
    (error) => {
      afterwards();
      throw error;
    },
  );
}

export const again = Symbol('again');

/** Calls `turn` until it gives something other than `again`, in constant memory however often it waits. */
export function repeat<T>(turn: () => MaybePromise<T | typeof again>): MaybePromise<T> {
  let outcome = turn();
  while (outcome === again) outcome = turn();
  return outcome instanceof Promise ? keepRepeating(outcome, turn) : outcome;
}

async function keepRepeating<T>(
  pending: Promise<T | typeof again>,
  turn: () => MaybePromise<T | typeof again>,
): Promise<T> {
  let outcome: MaybePromise<T | typeof again> = await pending;
  while (outcome === again) {
    outcome = turn();
    if (outcome instanceof Promise) outcome = await outcome;
  }
  return outcome as T;
}
