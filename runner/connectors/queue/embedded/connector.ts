import type { ConnectorContext } from '../../connection.ts';
import { NotSent, type Delivery, type Message, type QueueConnector, type Send, type Source } from '../contract.ts';
import { Broker } from './broker.ts';
import { Store } from './store.ts';
import type { Stored } from './tables.ts';

const page = { count: 1000, bytes: 16 * 2 ** 20 };

/** A consumer got to the message between our reading it and our removing it. */
class Overtaken extends Error {}

export async function open(_settings: unknown, context: ConnectorContext): Promise<QueueConnector> {
  return new Embedded(context.name, Broker.of(await Store.open(context), context.log));
}

export class Embedded implements QueueConnector {
  readonly name: string;
  readonly delays = true;
  readonly atomicScope: Store;
  readonly #broker: Broker;

  constructor(name: string, broker: Broker) {
    this.name = name;
    this.atomicScope = broker.store;
    this.#broker = broker;
  }

  send(sends: readonly Send[]): Promise<void> {
    return this.#broker.store
      .write(() => this.#broker.storeAll(sends))
      .catch((error: Error) => {
        throw new NotSent(error.message);
      });
  }

  async prepare(source: Source): Promise<void> {
    await this.#broker.prepare(this.name, source);
  }

  consume(source: Source, receive: (delivery: Delivery) => void) {
    return this.#broker.consume(this.name, source, receive);
  }

  async subscriptions(): Promise<string[]> {
    return this.#broker.tables.subscriptions(this.name).map(({ name }) => name);
  }

  unsubscribe(subscription: string): Promise<void> {
    const { store, tables } = this.#broker;
    return store.write(() => tables.unsubscribe(tables.find(this.name, subscription) ?? 0));
  }

  async list() {
    return this.#broker.tables.depths(this.name);
  }

  async browse(name: string, limit: number): Promise<Message[]> {
    const { tables } = this.#broker;
    const queue = tables.find(this.name, name) ?? 0;
    const first = (table: Stored['table'], count: number) =>
      tables.read(table, queue, { after: 0, count, bytes: Infinity });
    const ready = first('messages', limit);
    return [...ready, ...first('delayed', limit - ready.length)].map(({ message }) => message);
  }

  async take(name: string, id: string | undefined, each: (delivery: Delivery) => Promise<void>): Promise<number> {
    const { store, tables } = this.#broker;
    const queue = tables.find(this.name, name) ?? 0;
    const lastOf = (table: Stored['table']) => store.value<number | null>(`select max(seq) from ${table}`) ?? 0;
    const ends = { messages: lastOf('messages'), delayed: lastOf('delayed') };
    let taken = 0;
    for (const table of ['messages', 'delayed'] as const) {
      for (let after = 0; after < ends[table] && (id === undefined || taken === 0);) {
        if (table === 'messages') after = Math.max(after, this.#broker.inFlightUpTo(queue));
        const read = tables.read(table, queue, { ...page, after, id, ...(id !== undefined && { count: 1 }) });
        taken += await this.#offer(
          queue,
          read.filter(({ seq }) => seq <= ends[table]),
          each,
        );
        after = read.at(-1)?.seq ?? Infinity;
      }
    }
    return taken;
  }

  async #offer(queue: number, messages: Stored[], each: (delivery: Delivery) => Promise<void>): Promise<number> {
    const broker = this.#broker;
    // Asked once in each commit.
    let inFlightUpTo: number | undefined;
    const acknowledge = async (stored: Stored, sends: readonly Send[] = []) => {
      let isOurs = false;
      inFlightUpTo = undefined;
      await broker.store.write(() => {
        inFlightUpTo ??= broker.inFlightUpTo(queue);
        isOurs = (stored.table === 'delayed' || stored.seq > inFlightUpTo) && broker.tables.remove(queue, stored);
        if (isOurs) broker.storeAll(sends);
      });
      if (!isOurs) throw new Overtaken();
    };
    const outcomes = await Promise.allSettled(
      messages.map((stored) =>
        each({
          message: stored.message,
          redelivered: false,
          lost: false,
          acknowledge: (sends) => acknowledge(stored, sends),
        }),
      ),
    );
    for (const outcome of outcomes) {
      if (outcome.status === 'rejected' && !(outcome.reason instanceof Overtaken)) throw outcome.reason;
    }
    return outcomes.filter(({ status }) => status === 'fulfilled').length;
  }

  close(): Promise<void> {
    return this.#broker.store.release();
  }
}
