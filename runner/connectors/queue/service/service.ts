import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '../../../engine/failure.ts';
import type { Connection } from '../../connection.ts';
import { NotSent, type Consumer, type Delivery, type Message, type QueueConnector, type Source } from '../contract.ts';

/** A message in the form that its service takes. */
export interface Parcel<Entry> {
  readonly entry: Entry;
  /** The bytes that count towards the service's limits. */
  readonly size: number;
  /** Set by `store` on one that was refused while others were stored. */
  failure?: unknown;
}

/** Names the reader that a message came through, where that is not the group's own. Its redeliveries go there alone. */
export const subscriptionHeader = 'millrace-subscription';

export type Receive = (delivery: Delivery) => void;
export type Each = (delivery: Delivery) => Promise<void>;
export type Lost = (cause: unknown) => void;

/** A system that is reached by requests, through a client that reconnects by itself. */
export interface Service<Entry> extends Connection, Pick<QueueConnector, 'browse' | 'take'> {
  /** As in "Kafka at 127.0.0.1:9092". */
  readonly description: string;
  /** Present where others may read the same queues, and must not see this group's redeliveries. */
  readonly group?: string;
  readonly knownOption?: RegExp;
  /** The reader that a source's options name in place of the group's. `read` puts it in `subscriptionHeader`. */
  subscriptionIn?(source: Source): string | undefined;
  /** Fails if it cannot be reached, and with a `SetupError` if it refuses the credentials. */
  check(): Promise<void>;
  /** Makes the queue if it is missing, and with a `source`, whatever that needs to read it. */
  make(queue: string, source?: Source): Promise<void>;
  /** Throws `NotSent` for what the service would refuse, so that it cannot fail a batch of others. */
  encode(queue: string, message: Message): Parcel<Entry>;
  store(queue: string, parcels: readonly Parcel<Entry>[]): Promise<void>;
  /** Calls `lost` when it can read no more. It is then closed, and started again. */
  read(source: Source, receive: Receive, lost: Lost): Promise<Consumer>;
  /** Nothing if the queue does not exist, and null if it cannot be counted. */
  depth(queue: string): Promise<number | null | undefined>;
}

export function sized<Entry>(entry: Entry, size: number, most: number, limit: string): Parcel<Entry> {
  if (size > most) throw new NotSent(`it has ${size} bytes with its headers, and ${limit} is ${most}`);
  return { entry, size };
}

/** Cuts a list, in order, into requests that keep within a service's limits. */
export function inRequests<Item>(
  items: readonly Item[],
  mostItems: number,
  mostBytes = Infinity,
  sizeOf: (item: Item) => number = () => 0,
): Item[][] {
  const requests: Item[][] = [];
  let bytes = Infinity;
  for (const item of items) {
    const last = requests.at(-1);
    bytes += sizeOf(item);
    if (last && last.length < mostItems && bytes <= mostBytes) last.push(item);
    else {
      requests.push([item]);
      bytes = sizeOf(item);
    }
  }
  return requests;
}

export const sizeOfParcel = ({ size }: Parcel<unknown>) => size;

/** How far the service's clock may be ahead of ours. */
const clockSlack = 5000;

/** Tells the messages that were sent before now from those that arrive while a queue is being gone through. */
export function waitingNow(): (message: Message) => boolean {
  const end = Date.now() + clockSlack;
  return ({ sentAt = 0 }) => sentAt <= end;
}

/** Picks the messages for `take`, each id once: one that is replayed may fail and come back meanwhile. */
export function picking(id: string | undefined) {
  const picked = new Set<string>();
  return {
    picked,
    wants: (message: Message) => (id ?? message.id) === message.id && !picked.has(message.id) && picked.add(message.id),
    isDone: () => id !== undefined && picked.size > 0,
  };
}

const pauses = [100, 300, 900, 2700];

/** Tries again, with growing pauses, while the error is one that passes. */
export async function retrying<T>(work: () => Promise<T>, passes: (error: unknown) => boolean): Promise<T> {
  for (const pause of pauses) {
    try {
      return await work();
    } catch (error) {
      if (!passes(error)) throw error;
      await sleep(pause * (0.5 + Math.random()));
    }
  }
  return work();
}

/** For batches that can fail in part. `attempt` sets each parcel's `failure`, and gives those worth another try. */
export async function storeInParts<Entry>(
  parcels: readonly Parcel<Entry>[],
  attempt: (parcels: readonly Parcel<Entry>[]) => Promise<Parcel<Entry>[]>,
): Promise<void> {
  const unfinished = new Error('Some are left.');
  let left = parcels;
  const tryLeft = async () => {
    for (const parcel of left) parcel.failure = undefined;
    left = await attempt(left);
    if (left.length > 0) throw unfinished;
  };
  await retrying(tryLeft, (error) => error === unfinished).catch((error: unknown) => {
    for (const parcel of left) parcel.failure ??= error;
  });
}

/** A `lease` in whole seconds. */
export function leaseSeconds(lease: number, most: number, connector: string): number {
  if (lease >= 1000 && lease <= most * 1000) return Math.ceil(lease / 1000);
  throw new SetupError(`The \`lease\` of the connector \`${connector}\` must be from 1s to ${most}s.`);
}

/** A `maxMessageSize` that the service could honour. */
export function sizeLimit(size: number, most: number, connector: string): number {
  if (size <= most) return size;
  throw new SetupError(`The \`maxMessageSize\` of the connector \`${connector}\` must be at most ${most / 2 ** 20}MB.`);
}
