import { setImmediate } from 'node:timers/promises';
import type { Clock } from '../engine/clock.ts';

interface Timer {
  readonly due: number;
  readonly fire: () => void;
}

/** Time that moves only when it is told to, and then straight to the next timer. */
export class VirtualClock implements Clock {
  #now: number;
  /** In the order in which they fire. */
  readonly #timers: Timer[] = [];
  readonly #held = new Set<Promise<unknown>>();
  #holds = 0;

  constructor(start: number) {
    this.#now = start;
  }

  now(): number {
    return this.#now;
  }

  after(ms: number, fire: () => void): () => void {
    const timers = this.#timers;
    const timer = { due: this.#now + Math.max(ms, 0), fire };
    timers.splice(timers.findLastIndex(({ due }) => due <= timer.due) + 1, 0, timer);
    return () => {
      const index = timers.lastIndexOf(timer);
      if (index >= 0) timers.splice(index, 1);
    };
  }

  hold<T>(work: Promise<T>): Promise<T> {
    const release = () => this.#held.delete(work);
    this.#held.add(work);
    this.#holds++;
    work.then(release, release);
    return work;
  }

  get hasTimers(): boolean {
    return this.#timers.length > 0;
  }

  /** Waits until nothing more can happen without time passing. `check` may end the wait by throwing. */
  async settle(check?: () => void): Promise<void> {
    for (let seen = -1; seen !== this.#holds || this.#held.size > 0;) {
      seen = this.#holds;
      await Promise.allSettled(this.#held);
      await setImmediate();
      check?.();
    }
  }

  /** Moves to the next timer, and fires it. */
  fireNext(): void {
    const timer = this.#timers.shift();
    if (!timer) return;
    this.#now = timer.due;
    timer.fire();
  }
}
