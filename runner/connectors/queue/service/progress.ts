import { PatientBatches, type Batches } from '../batches.ts';
import type { Message } from '../contract.ts';
import { HandedOut } from '../handed-out.ts';
import type { Receive } from './service.ts';

/** How many messages a reader may have out, over all its partitions or shards. */
export class Window {
  readonly size: number;
  readonly receive: Receive;
  free: number;
  #changed: PromiseWithResolvers<void> | undefined;

  constructor(size: number, receive: Receive) {
    this.size = this.free = size;
    this.receive = receive;
  }

  /** Resolves when next there is more room. */
  changed(): Promise<void> {
    return (this.#changed ??= Promise.withResolvers()).promise;
  }

  release(count: number): void {
    this.free += count;
    this.#changed?.resolve();
    this.#changed = undefined;
  }
}

/**
 * A reader's way through one partition or shard. Messages are acknowledged in any order, but a position is committed
 * only when all up to it are.
 */
export class Progress<Position> {
  isLost = false;
  /** The position after the last message that was handed out. */
  last: Position | undefined;
  readonly #window: Window;
  /** In order, each with the position of the message before it. */
  readonly #unsettled = new Set<{ readonly before: Position | undefined }>();
  readonly #commits: Batches<undefined>;
  #committed: Position | undefined;
  #handedOut = 0;
  #inWindow = 0;

  constructor(window: Window, commit: (position: Position) => Promise<void>) {
    this.#window = window;
    this.#commits = new PatientBatches(async () => {
      const [first] = this.#unsettled;
      const position = first ? first.before : this.last;
      if (position === undefined || position === this.#committed || this.isLost) return;
      await commit(position);
      this.#committed = position;
    });
  }

  /** Call `hand` in the same tick as this gives true. */
  get isReady(): boolean {
    return this.#window.free > 0 || this.isLost;
  }

  /** `after` is where a reader would start again once this message is done. */
  hand(message: Message, after: Position): void {
    if (this.isLost) return;
    const entry = { before: this.last };
    let isDone = false;
    this.#unsettled.add(entry);
    this.last = after;
    this.#inWindow++;
    this.#window.free--;
    const acknowledge = async () => {
      this.#unsettled.delete(entry);
      await this.#commits.add(undefined);
      if (isDone || this.isLost) return;
      isDone = true;
      this.#inWindow--;
      this.#window.release(1);
    };
    this.#window.receive(new HandedOut(message, this.#handedOut++ < this.#window.size, () => this.isLost, acknowledge));
  }

  /** Resolves when all that was handed out is committed, or lost. */
  async finished(): Promise<void> {
    while (this.#inWindow > 0) await this.#window.changed();
  }

  /** What is not committed will be read again, by this reader or another. */
  async drop(): Promise<void> {
    this.isLost = true;
    this.#window.release(this.#inWindow);
    this.#inWindow = 0;
    await this.#commits.idle();
  }
}
