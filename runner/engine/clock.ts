import { Cancellation } from './cancellation.ts';
import type { Failure } from './failure.ts';

/**
 * Everything that a flow can notice of time comes from here, so that tests can skip it and the debugger can hold it.
 * Heartbeats and reconnection keep to real timers.
 */
export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  /** The time of day that flows and logs see, where that differs: `now` stands still while the debugger holds it. */
  wallTime?(): number;
  /** Gives a function that cancels the timer. */
  after(ms: number, fire: () => void): () => void;
  /** Marks real work, such as a disk write, during which virtual time must not move. Never wrap a wait for another run. */
  hold<T>(work: Promise<T>): Promise<T>;
}

// setTimeout fires at once for anything longer.
const longestTimer = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: Date.now,
  after(ms, fire) {
    let timer: NodeJS.Timeout;
    const wait = (left: number) => {
      timer = left > longestTimer ? setTimeout(wait, longestTimer, left - longestTimer) : setTimeout(fire, left);
    };
    wait(ms);
    return () => clearTimeout(timer);
  },
  hold: (work) => work,
};

export function timeOfDay(clock: Clock): number {
  return clock.wallTime?.() ?? clock.now();
}

export function sleep(clock: Clock, ms: number, cancellation: Cancellation): Promise<void> {
  return new Promise((resolve, reject) => {
    const stopTimer = clock.after(ms, () => {
      stopListening();
      resolve();
    });
    const stopListening = cancellation.onCancel((reason) => {
      stopTimer();
      reject(reason);
    });
  });
}

/** For work that belongs to no run, and so has no step's timeout to end it. */
export function withDeadline<T>(
  clock: Clock,
  ms: number,
  tooLate: () => Failure,
  work: (cancellation: Cancellation) => Promise<T>,
): Promise<T> {
  const cancellation = new Cancellation();
  const stopTimer = clock.after(ms, () => cancellation.cancel(tooLate()));
  return work(cancellation).finally(stopTimer);
}

/** Lets I/O and timers in, during work that would otherwise never wait. */
export function breathe(clock: Clock): Promise<void> {
  return clock.hold(new Promise((resolve) => setImmediate(resolve)));
}
