import type { Failure } from './failure.ts';

interface Link {
  readonly listener: (reason: Failure) => void;
  previous: Link | undefined;
  next: Link | undefined;
}

/** Tells work to give up. Each I/O attempt makes one, and an AbortController costs several times as much. */
export class Cancellation {
  #reason: Failure | undefined;
  // Not a Set: the tables that a busy, long-lived one discards keep every finished run alive until a full collection.
  #first: Link | undefined;
  #last: Link | undefined;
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
    for (let link; (link = this.#first);) {
      this.#remove(link);
      link.listener(reason);
    }
  }

  /** Calls back at once if already cancelled. Gives a function that stops listening. */
  onCancel(listener: (reason: Failure) => void): () => void {
    if (this.#reason) {
      listener(this.#reason);
      return () => {};
    }
    const link: Link = { listener, previous: this.#last, next: undefined };
    if (this.#last) this.#last.next = link;
    else this.#first = link;
    this.#last = link;
    return () => this.#remove(link);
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

  #remove(link: Link): void {
    const { previous, next } = link;
    if (!previous && link !== this.#first) return;
    if (previous) previous.next = next;
    else this.#first = next;
    if (next) next.previous = previous;
    else this.#last = previous;
    link.previous = link.next = undefined;
  }
}
