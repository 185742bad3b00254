import type { Consumer, Delivery, Send, Source } from '../contract.ts';
import { HandedOut } from '../handed-out.ts';
import type { Broker } from './broker.ts';
import type { Stored } from './tables.ts';

interface Taker {
  readonly source: Source;
  readonly receive: (delivery: Delivery) => void;
  readonly held: Set<Stored>;
  /** About how many it has acknowledged in the last tenth of a second. */
  pace: number;
  closed: boolean;
}

const bytesInFlight = 64 * 2 ** 20;

/** Hands out one queue's messages. All up to `cursor` are in flight, which costs one write for each commit. */
export class Outlet {
  readonly queue: number;
  readonly #broker: Broker;
  readonly #takers = new Set<Taker>();
  /** What a runner that crashed had handed out. */
  readonly #suspectUpTo: number;
  #cursor = 0;
  #bytes = 0;
  #pacedAt = 0;
  #givenBack: Stored[] = [];
  #fetched: Stored[] = [];
  #stopTimer: (() => void) | undefined;
  #timerDue: number | undefined;

  constructor(broker: Broker, queue: number) {
    this.#broker = broker;
    this.queue = queue;
    this.#suspectUpTo = broker.store.value<number>('select handed_out from queues where id = ?', queue) ?? 0;
  }

  add(source: Source, receive: Taker['receive']): Consumer {
    const taker: Taker = { source, receive, held: new Set(), pace: 0, closed: false };
    this.#takers.add(taker);
    this.#broker.wake(this);
    return { close: () => this.#remove(taker) };
  }

  /** Runs inside a commit, so that `millrace queue` cannot take the same messages. */
  fetch(): void {
    const { store, tables } = this.#broker;
    this.#wakeAt(tables.promote(this.queue));
    const fading = Math.exp(Math.min(0, this.#pacedAt - store.clock.now()) / 100);
    this.#pacedAt = store.clock.now();
    let count = -this.#givenBack.length;
    for (const taker of this.#takers) {
      count += roomOf(taker);
      taker.pace *= fading;
    }
    const bytes = bytesInFlight - this.#bytes;
    if (count <= 0 || bytes <= 0) return;
    this.#fetched = tables.read('messages', this.queue, { after: this.#cursor, count, bytes });
    const last = this.#fetched.at(-1);
    if (last) store.sql('update queues set handed_out = ?, consumed = 1 where id = ?').run(last.seq, this.queue);
  }

  /** Runs after that commit. */
  handOut(): void {
    this.#cursor = this.#fetched.at(-1)?.seq ?? this.#cursor;
    for (const { message } of this.#fetched) this.#bytes += message.body.length;
    const waiting = [...this.#givenBack, ...this.#fetched];
    this.#fetched = [];
    this.#givenBack = [];
    for (const stored of waiting) {
      const taker = this.#leastBusy();
      if (!taker) this.#givenBack.push(stored);
      else {
        taker.held.add(stored);
        taker.receive(this.#delivery(taker, stored));
      }
    }
  }

  forgetFetched(): void {
    this.#fetched = [];
  }

  #leastBusy(): Taker | undefined {
    let best: Taker | undefined;
    for (const taker of this.#takers) {
      const hasRoom = !taker.closed && taker.held.size < taker.source.prefetch;
      if (hasRoom && (!best || roomOf(taker) > roomOf(best))) best = taker;
    }
    return best;
  }

  #delivery(taker: Taker, stored: Stored): Delivery {
    const acknowledge = (sends: readonly Send[] = []) => this.#acknowledge(taker, stored, sends);
    return new HandedOut(stored.message, stored.seq <= this.#suspectUpTo, () => taker.closed, acknowledge);
  }

  #acknowledge(taker: Taker, stored: Stored, sends: readonly Send[]): Promise<void> {
    if (taker.closed) return Promise.reject(new Error('its consumer has closed'));
    const broker = this.#broker;
    return broker.store.write(() => {
      if (!broker.tables.remove(this.queue, stored)) return;
      broker.storeAll(sends);
      this.#hold(taker, stored, false);
      broker.onFailure(() => this.#hold(taker, stored, true));
      taker.pace++;
    });
  }

  #hold(taker: Taker, stored: Stored, isHeld: boolean): void {
    if (isHeld) taker.held.add(stored);
    else taker.held.delete(stored);
    this.#bytes += (isHeld ? 1 : -1) * stored.message.body.length;
  }

  #wakeAt(due: number | undefined): void {
    if (due === this.#timerDue) return;
    this.#stopTimer?.();
    this.#timerDue = due;
    if (due === undefined) return;
    const { clock } = this.#broker.store;
    this.#stopTimer = clock.after(Math.max(0, Math.ceil(due - clock.now())), () => {
      this.#timerDue = undefined;
      this.#broker.wake(this);
    });
  }

  async #remove(taker: Taker): Promise<void> {
    if (taker.closed) return;
    taker.closed = true;
    const { store } = this.#broker;
    // Acknowledgements that are on their way come first.
    await Promise.allSettled([store.write()]);
    this.#takers.delete(taker);
    this.#givenBack = [...this.#givenBack, ...taker.held].toSorted((a, b) => a.seq - b.seq);
    if (this.#takers.size > 0) return this.#broker.wake(this);
    this.#wakeAt(undefined);
    this.#broker.closeOutlet(this);
    const reset = store.sql('update queues set handed_out = 0, consumed = 0 where id = ?');
    await Promise.allSettled([store.write(() => reset.run(this.queue))]);
  }
}

/** A slow flow takes only what it is working on, which leaves the rest in reach of `millrace queue`. */
function roomOf({ source, held, pace, closed }: Taker): number {
  const window = Math.min(source.prefetch, Math.max(source.concurrency, Math.floor(pace)));
  return closed ? 0 : Math.max(0, window - held.size);
}
