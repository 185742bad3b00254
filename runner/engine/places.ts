import { unavailable } from './failure.ts';
import type { Frame } from './frame.ts';
import { Semaphore } from './semaphore.ts';

/** What a frame that holds a place cannot end without. */
type Waits = Set<{ readonly on: Places }>;

/** The places of a flow's `concurrency`. They know who holds them, so that a wait which could never end fails at once. */
export class Places {
  readonly #count: number;
  readonly #semaphore: Semaphore;
  readonly #holders = new Map<Frame, Waits>();

  constructor(count: number) {
    this.#count = count;
    this.#semaphore = new Semaphore(count);
  }

  async take(frame: Frame): Promise<void> {
    const heldUp = this.#semaphore.isFull ? Places.#heldUpBy(frame) : [];
    const wait = { on: this };
    for (const waits of heldUp) waits.add(wait);
    try {
      if (heldUp.length > 0 && this.#isDeadlocked()) throw deadlock(frame);
      await this.#semaphore.acquire(frame.cancellation);
    } finally {
      for (const waits of heldUp) waits.delete(wait);
    }
    this.#holders.set(frame, new Set());
  }

  release(frame: Frame): void {
    this.#holders.delete(frame);
    this.#semaphore.release();
  }

  /** The waits of each caller that holds a place. Nobody waits for an async step. */
  static #heldUpBy(frame: Frame): Waits[] {
    const found: Waits[] = [];
    for (let caller = frame.parent; caller && caller.kind !== 'async'; caller = caller.parent) {
      const places = caller.flow.gate?.places;
      const waits = places && places.#holders.get(caller);
      if (waits) found.push(waits);
    }
    return found;
  }

  /** Suspects all the flows that its holders wait for, then clears each in which some place will come free. */
  #isDeadlocked(): boolean {
    const stuck = new Set<Places>([this]);
    for (const places of stuck) for (const waits of places.#holders.values()) for (const { on } of waits) stuck.add(on);
    const canEnd = (waits: Waits) => waits.values().every(({ on }) => !stuck.has(on));
    // A place that is on its way to a waiter has no holder yet.
    const comesFree = (places: Places) => places.#holders.size < places.#count || places.#holders.values().some(canEnd);
    for (let cleared; (cleared = stuck.values().find(comesFree));) stuck.delete(cleared);
    return stuck.has(this);
  }
}

function deadlock({ flow, parent }: Frame) {
  return unavailable(
    `The flow ${parent?.flow.name} would wait for ever for ${flow.name}, whose runs all wait for it in turn. ` +
      'Take `concurrency` off one of the flows, or move the steps that they share into a flow of their own.',
  );
}
