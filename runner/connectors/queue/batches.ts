import type { Send } from './contract.ts';

/**
 * Does work on one batch at a time, in order: what is added meanwhile makes up the next. So one flush to disk, or one
 * round trip, serves many callers. If the work fails, all in its batch fail.
 */
export class Batches<Item> {
  readonly #work: (items: Item[]) => Promise<void>;
  readonly #isFull: (items: readonly Item[], next: Item) => boolean;
  #open: { readonly items: Item[]; readonly done: Promise<void> } | undefined;
  #latest: Promise<unknown> = Promise.resolve();

  constructor(work: (items: Item[]) => Promise<void>, isFull = (_items: readonly Item[], _next: Item) => false) {
    this.#work = work;
    this.#isFull = isFull;
  }

  add(item: Item): Promise<void> {
    if (!this.#open || this.#isFull(this.#open.items, item)) {
      const items: Item[] = [];
      const done = this.turn(this.#latest).then(() => {
        if (this.#open?.items === items) this.#open = undefined;
        return this.#work(items);
      });
      this.#latest = done.catch(() => {});
      this.#open = { items, done };
    }
    this.#open.items.push(item);
    return this.#open.done;
  }

  /** Resolves when all that has been added is done, or has failed. */
  async idle(): Promise<void> {
    await this.#latest;
  }

  /** Resolves when a new batch may start. */
  protected turn(previous: Promise<unknown>): Promise<unknown> {
    return previous;
  }
}

/** For dear requests: a batch waits for the rest of its tick, so that the first of a burst does not go alone. */
export class PatientBatches<Item> extends Batches<Item> {
  protected override turn(previous: Promise<unknown>): Promise<unknown> {
    return previous.then(() => new Promise(setImmediate));
  }
}

/** For `Batches` of sends: whether the next would take a batch past a count of items or a size of bodies. */
export function overflows(most: { readonly count: number; readonly bytes: number }) {
  type Item = { readonly sends: readonly Send[] };
  const sizeOf = ({ sends }: Item) => sends.reduce((sum, { message }) => sum + message.body.length, 0);
  let bytes = 0;
  return (items: readonly Item[], next: Item): boolean => {
    bytes = (items.length === 1 ? sizeOf(items[0]!) : bytes) + sizeOf(next);
    return items.length >= most.count || bytes > most.bytes;
  };
}
