import type { Failure } from './failure.ts';

/** Tells work to give up. Each I/O attempt makes one, and an AbortController costs several times as much. */
export class Cancellation {
  #reason: Failure | undefined;
  #listeners: Set<(reason: Failure) => void> | undefined;
  readonly #detach: (() => void) | undefined;

  /** One with a parent is cancelled along with it, and must be disposed of. */
  constructor(parent?: Cancellation) {
    this.#detach = parent?.onCancel((reason) => this.cancel(reason));
  }

  get reason(): Failure | undefined {
    return this.#reason;
  }

  cancel(reason: Failure): void {
    if (this.#reason) return;
    this.#reason = reason;
    for (const listener of this.#listeners ?? []) listener(reason);
    this.#listeners = undefined;
  }

  /** Calls back at once if already cancelled. Gives a function that stops listening. */
  onCancel(listener: (reason: Failure) => void): () => void {
    if (this.#reason) listener(this.#reason);
    else (this.#listeners ??= new Set()).add(listener);
    return () => this.#listeners?.delete(listener);
  }

  throwIfCancelled(): void {
    if (this.#reason) throw this.#reason;
  }

  /** Stops waiting for work that cannot itself be stopped. */
  race<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const stopListening = this.onCancel(reject);
      work.then(resolve, reject).then(stopListening, stopListening);
    });
  }

  dispose(): void {
    this.#detach?.();
  }
}
