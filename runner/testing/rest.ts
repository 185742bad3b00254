import { setTimeout as pause } from 'node:timers/promises';
import { formatDuration } from '../../language/flow/quantities.ts';
import { limits } from '../../language/limits.ts';
import type { Recording } from './recording.ts';
import type { VirtualClock } from './virtual-clock.ts';

/** A test's flows did not come to rest. */
class Restless extends Error {}

/** Drives a test's virtual clock. */
export class Driver {
  readonly #clock: VirtualClock;
  readonly #recording: Recording;
  readonly #mustStop: () => boolean;
  readonly #overtime: Promise<void>;
  readonly #watchdog: NodeJS.Timeout | undefined;
  #isOvertime = false;
  #waits = 0;

  constructor(clock: VirtualClock, recording: Recording, mustStop: () => boolean, isTimed: boolean) {
    this.#clock = clock;
    this.#recording = recording;
    this.#mustStop = mustStop;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#overtime = promise.then(() => void (this.#isOvertime = true));
    this.#watchdog = isTimed ? setTimeout(resolve, limits.testTime.value) : undefined;
  }

  /** Lets time pass until the work is done. With `isIdle`, it goes on until no timer is left and that holds. */
  drive<T>(work: Promise<T>, isIdle?: () => boolean): Promise<T> {
    let isDone = false;
    const done = () => (isDone = true);
    work.then(done, done);
    const isOver = () => isDone && (!isIdle || (isIdle() && !this.#clock.hasTimers));
    const overtime = this.#overtime.then(() => this.#throwIfRestless());
    return Promise.race([this.#until(isOver), overtime]).then(() => work);
  }

  stop(): void {
    clearTimeout(this.#watchdog);
  }

  async #until(isOver: () => boolean): Promise<void> {
    for (;;) {
      await this.#clock.settle(() => this.#throwIfRestless());
      if (isOver()) return;
      // With no timer to fire, only real work that the clock does not know of is left, such as loading a module.
      if (!this.#clock.hasTimers) await pause(1);
      else {
        this.#waits++;
        this.#clock.fireNext();
      }
    }
  }

  #throwIfRestless(): void {
    if (this.#mustStop()) throw new Restless();
    const { runs } = this.#recording;
    let cause: string | undefined;
    if (runs.length > limits.testRuns.value) cause = `there were more than ${limits.testRuns.value} runs`;
    if (this.#waits > limits.testWaits.value) cause = `they waited more than ${limits.testWaits.value} times`;
    if (this.#isOvertime) cause = `they were still busy after ${formatDuration(limits.testTime.value)} of real time`;
    if (!cause) return;
    const advice = 'Look for a retry with no end, or a flow that feeds its own queue.';
    throw new Restless(`The flows never came to rest: ${cause}. ${advice}`);
  }
}
