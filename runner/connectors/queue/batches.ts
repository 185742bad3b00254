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
      const done = this.#latest.then(() => {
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
}
