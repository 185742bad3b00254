import type { Cancellation } from './cancellation.ts';

/** Hands out a fixed number of places, first come first served. */
export class Semaphore {
  #free: number;
  readonly #waiting = new Set<() => void>();

  constructor(places: number) {
    this.#free = places;
  }

  get isFull(): boolean {
    return this.#free === 0;
  }

  get waiting(): number {
    return this.#waiting.size;
  }

  /** Gives a promise only if it has to wait. One that is cancelled holds no place. */
  acquire(cancellation: Cancellation): Promise<void> | undefined {
    if (this.#free > 0) {
      this.#free--;
      return undefined;
    }
    return new Promise((resolve, reject) => {
      const admit = () => {
        stopListening();
        resolve();
      };
      this.#waiting.add(admit);
      const stopListening = cancellation.onCancel((reason) => {
        this.#waiting.delete(admit);
        reject(reason);
      });
    });
  }

  release(): void {
    const [next] = this.#waiting;
    if (!next) {
      this.#free++;
      return;
    }
    this.#waiting.delete(next);
    next();
  }
}
