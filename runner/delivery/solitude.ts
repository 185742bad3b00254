import type { Cancellation } from '../engine/cancellation.ts';
import type { Clock } from '../engine/clock.ts';
import type { Runtime } from '../engine/runtime.ts';
import { Semaphore } from '../engine/semaphore.ts';

/** Neither side waits longer for the other, since a run may go on retrying for ever. */
const patience = 30_000;

const ofRuntime = new WeakMap<Runtime, Solitude>();

/** Lets a message that may have crashed the runner run with no other message beside it, so that only it is blamed. */
export class Solitude {
  /** While there is one, other messages must wait for it before they start. */
  barrier: Promise<void> | undefined;
  readonly #clock: Clock;
  readonly #turn = new Semaphore(1);
  #running = 0;
  #whenQuiet: (() => void) | undefined;

  static of(runtime: Runtime): Solitude {
    const solitude = ofRuntime.get(runtime) ?? new Solitude(runtime.clock);
    ofRuntime.set(runtime, solitude);
    return solitude;
  }

  private constructor(clock: Clock) {
    this.#clock = clock;
  }

  enter(): void {
    this.#running++;
  }

  leave(): void {
    if (--this.#running === 0) this.#whenQuiet?.();
  }

  async alone(work: () => Promise<void>, cancellation: Cancellation): Promise<void> {
    await this.#turn.acquire(cancellation);
    const { promise, resolve } = Promise.withResolvers<void>();
    this.barrier = promise;
    let working: Promise<void>;
    try {
      if (this.#running > 0) await this.#atMost(cancellation.race(new Promise((quiet) => (this.#whenQuiet = quiet))));
      working = work();
      await this.#atMost(working);
    } finally {
      this.barrier = undefined;
      resolve();
      this.#turn.release();
    }
    await working;
  }

  #atMost(work: Promise<void>): Promise<void> {
    const late = Promise.withResolvers<void>();
    return Promise.race([work, late.promise]).finally(this.#clock.after(patience, late.resolve));
  }
}
