import { allOf } from '../all-of.ts';
import { PatientBatches, type Batches } from '../batches.ts';
import type { Consumer, Delivery, Message, Source } from '../contract.ts';
import { HandedOut } from '../handed-out.ts';
import { Poller } from '../poller.ts';
import { picking, waitingNow, type Each, type Lost, type Receive } from './service.ts';

export interface Leased {
  /** The service's own id, which stays the same while the handle changes. */
  readonly id: string;
  readonly handle: string;
  readonly message: Message;
  /** Missing where the service cannot tell. */
  readonly redelivered?: boolean;
}

/** A queue that hides each message that it hands out for a time, and hands it out again unless it is removed. */
export interface LeasingQueue {
  readonly seconds: number;
  /** The least time for which a message is hidden before its first extension. */
  readonly firstSeconds: number;
  readonly mostInPull: number;
  /** Waits a while for the first message, or with `isBrief` only long enough to tell that there is none. */
  pull(count: number, signal: AbortSignal, isBrief?: boolean): Promise<Leased[]>;
  /** 0 seconds gives them back. */
  extend(handles: string[], seconds: number): Promise<void>;
  remove(handles: string[]): Promise<void>;
}

const mostPulls = 8;

/** The messages that one reader holds. Their leases are extended until they are acknowledged or given back. */
class Leases {
  readonly closing = new AbortController();
  readonly #queue: LeasingQueue;
  /** By the service's id. */
  readonly #held = new Map<string, { handle: string; extendAt: number }>();
  readonly #removals: Batches<string>;
  readonly #extender = new Poller(() => this.#extend());

  constructor(queue: LeasingQueue, freed?: () => void) {
    this.#queue = queue;
    this.#removals = new PatientBatches(async (ids) => {
      await queue.remove(ids.flatMap((id) => this.#held.get(id)?.handle ?? []));
      for (const id of ids) this.#held.delete(id);
      freed?.();
    });
    this.#extender.wake();
  }

  get size(): number {
    return this.#held.size;
  }

  /** One whose lease lapsed may come back while it is still held. Then only its new handle is wanted. */
  hold({ id, handle, message, redelivered }: Leased, isSuspect = false): Delivery | [] {
    const { signal } = this.closing;
    const isHeld = this.#held.has(id);
    this.#held.set(id, { handle, extendAt: extendAt(this.#queue.firstSeconds) });
    if (isHeld) return [];
    const acknowledge = () => this.#removals.add(id);
    return new HandedOut(message, redelivered ?? isSuspect, () => signal.aborted, acknowledge);
  }

  /** `pulls` are those under way, which may still bring messages. */
  async close(pulls: Iterable<Promise<void>> = []): Promise<void> {
    this.closing.abort();
    await Promise.all([...pulls, this.#extender.close(), this.#removals.idle()]);
    // If this fails, they come back when their leases end.
    await Promise.allSettled([this.#queue.extend(handlesOf([...this.#held.values()]), 0)]);
  }

  async #extend(): Promise<number> {
    const { seconds, firstSeconds } = this.#queue;
    const [now, next] = [performance.now(), extendAt(seconds)];
    const due = [...this.#held.values()].filter((each) => each.extendAt <= now);
    const [{ status }] = await Promise.allSettled([this.#queue.extend(handlesOf(due), seconds)]);
    // After a failure they are still due at the next turn.
    if (status === 'fulfilled') for (const each of due) each.extendAt = next;
    return (firstSeconds * 1000) / 6;
  }
}

const handlesOf = (held: readonly { handle: string }[]) => held.map(({ handle }) => handle);
const extendAt = (seconds: number) => performance.now() + (seconds * 1000) / 3;

export function readLeased(queue: LeasingQueue, source: Source, receive: Receive, lost: Lost): Consumer {
  const { prefetch, concurrency } = source;
  const leases = new Leases(queue, fill);
  const { signal } = leases.closing;
  const pulls = new Set<Promise<void>>();
  // One half is fetched while the other is worked on.
  const mostInPull = Math.min(queue.mostInPull, Math.ceil(prefetch / 2));
  let [asked, handedOut, pullsWanted] = [0, 0, 1];

  function fill(): void {
    while (!signal.aborted && pulls.size < pullsWanted && leases.size + asked < prefetch) {
      const count = Math.min(prefetch - leases.size - asked, mostInPull);
      // A small pull costs as much as a full one, so it is made only when runs would otherwise stand idle.
      if (count < mostInPull && leases.size + asked >= concurrency) return;
      asked += count;
      const pulling: Promise<void> = queue.pull(count, signal).then((found) => {
        pulls.delete(pulling);
        asked -= count;
        // An idle queue costs one request at a time, and a backlog is fetched by several.
        pullsWanted = found.length === mostInPull ? Math.min(pullsWanted + 1, mostPulls) : 1;
        const deliveries = found.flatMap((each) => leases.hold(each, handedOut++ < prefetch));
        if (!signal.aborted) for (const delivery of deliveries) receive(delivery);
        fill();
      }, lost);
      pulls.add(pulling);
    }
  }

  fill();
  return { close: () => leases.close(pulls) };
}

/** These services cannot browse, so this holds what is waiting and then gives it back. `visit` gives false to stop. */
async function scan(queue: LeasingQueue | undefined, most: number, visit: (found: Delivery[]) => Promise<boolean>) {
  if (!queue) return;
  const leases = new Leases(queue);
  const isWaiting = waitingNow();
  try {
    for (let isWanted = most > 0; isWanted;) {
      const found = await queue.pull(Math.min(most - leases.size, queue.mostInPull), leases.closing.signal, true);
      const waiting = found.flatMap((each) => leases.hold(each)).filter(({ message }) => isWaiting(message));
      isWanted = waiting.length > 0 && (await visit(waiting)) && leases.size < most;
    }
  } finally {
    await leases.close();
  }
}

export async function browseLeased(queue: LeasingQueue | undefined, limit: number): Promise<Message[]> {
  const messages: Message[] = [];
  await scan(queue, limit, async (found) => messages.push(...found.map(({ message }) => message)) < limit);
  return messages.sort((a, b) => (a.sentAt ?? 0) - (b.sentAt ?? 0));
}

export async function takeLeased(queue: LeasingQueue | undefined, id: string | undefined, each: Each): Promise<number> {
  const { picked, wants, isDone } = picking(id);
  await scan(queue, Infinity, async (found) => {
    await allOf(found.filter(({ message }) => wants(message)).map(each));
    return !isDone();
  });
  return picked.size;
}
