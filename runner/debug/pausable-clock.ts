import { systemClock, type Clock } from '../engine/clock.ts';

interface Timer {
  readonly due: number;
  readonly fire: () => void;
  stop?: (() => void) | undefined;
}

/** Real time, less the time spent paused, so that no timeout or redelivery falls due while the user looks. */
export class PausableClock implements Clock {
  readonly #timers = new Set<Timer>();
  #lost = 0;
  #pausedAt: number | undefined;

  now(): number {
    return (this.#pausedAt ?? Date.now()) - this.#lost;
  }

  wallTime(): number {
    return Date.now();
  }

  after(ms: number, fire: () => void): () => void {
    const timer: Timer = { due: this.now() + ms, fire };
    this.#timers.add(timer);
    if (this.#pausedAt === undefined) this.#arm(timer);
    return () => {
      timer.stop?.();
      this.#timers.delete(timer);
    };
  }

  hold<T>(work: Promise<T>): Promise<T> {
    return work;
  }

  pause(): void {
    this.#pausedAt ??= Date.now();
    for (const timer of this.#timers) timer.stop?.();
  }

  resume(): void {
    if (this.#pausedAt === undefined) return;
    this.#lost += Date.now() - this.#pausedAt;
    this.#pausedAt = undefined;
    for (const timer of this.#timers) this.#arm(timer);
  }

  #arm(timer: Timer): void {
    timer.stop = systemClock.after(Math.max(0, timer.due - this.now()), () => {
      this.#timers.delete(timer);
      timer.fire();
    });
  }
}
