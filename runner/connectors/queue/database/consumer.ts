import type { ValueObject } from '../../../../language/values/value.ts';
import type { Consumer, Delivery, Source } from '../contract.ts';
import { Poller } from '../poller.ts';
import { Holder, page, processMark, type Holding } from './holder.ts';
import { seqOf } from './rows.ts';
import type { Sql } from './tables.ts';

export interface Polling extends Holding {
  readonly pollInterval: number;
  report(queue: string, error: unknown): void;
}

/** Hands out one queue's rows in order, beside any number of other consumers. */
export class RowConsumer implements Consumer {
  readonly source: Source;
  readonly #polling: Polling;
  readonly #home: string;
  readonly #receive: (delivery: Delivery) => void;
  readonly #poller = new Poller(() => this.#turn());
  readonly #holder: Holder;
  #hasRecovered = false;
  #promoteAt = 0;

  constructor(polling: Polling, home: string, source: Source, receive: (delivery: Delivery) => void) {
    this.source = source;
    this.#polling = polling;
    this.#home = home;
    this.#receive = receive;
    this.#holder = new Holder(polling, home, this.#poller.wake);
    this.#poller.wake();
  }

  /** This runner has stored a message on the queue. */
  notice(): void {
    this.#poller.wake();
  }

  async close(): Promise<void> {
    await this.#poller.close();
    await this.#holder.close();
  }

  async #turn(): Promise<number> {
    try {
      const sql = await this.#polling.sql();
      if (!this.#hasRecovered) await this.#recover(sql);
      if (Date.now() >= this.#promoteAt) await this.#promote(sql);
      await this.#fill(sql);
      return Math.max(0, this.#promoteAt - Date.now());
    } catch (error) {
      this.#polling.report(this.source.queue, error);
      return Math.max(this.#polling.pollInterval, 500);
    }
  }

  /** One runner owns a data folder, so the one that had this folder before is dead, and its leases can end now. */
  async #recover(sql: Sql): Promise<void> {
    await sql`update MESSAGES set held_until = 1 where queue = ${this.source.queue} and due = 0 and held_until > 1
      and holder like ${`${this.#home}.%`} and holder not like ${`${this.#home}.${processMark}.%`}`;
    this.#hasRecovered = true;
  }

  /** Delayed rows lie apart in the index, so however many there are, they do not slow the others. */
  async #promote(sql: Sql): Promise<void> {
    const now = Date.now();
    const { rows } = await sql`select seq from MESSAGES
      where queue = ${this.source.queue} and due > 0 and due <= ${now} order by due limit ${page}`;
    if (rows.length > 0) await sql`update MESSAGES set due = 0 where seq in (${rows.map(seqOf)})`;
    this.#promoteAt = rows.length === page ? now : now + this.#polling.pollInterval;
  }

  async #fill(sql: Sql): Promise<void> {
    const { prefetch } = this.source;
    // Taking half at a time lets one half run while the other commits.
    const most = Math.min(Math.ceil(prefetch / 2), page);
    const room = Math.min(prefetch - this.#holder.count, most);
    if (room <= 0 || this.#holder.isFull) return;
    const free = await this.#free(sql, room);
    const { deliveries } = await this.#holder.claim(sql, free);
    for (const delivery of deliveries) this.#receive(delivery);
    // Another consumer was quicker, or there are more.
    if (deliveries.length < free.length || free.length === most) this.#poller.wake();
  }

  async #free(sql: Sql, room: number): Promise<readonly ValueObject[]> {
    const { queue, isOrdered } = this.source;
    const now = Date.now();
    // With `due = 0`, the order would be that of `seq` alone, and a planner might walk every queue's rows.
    const { rows } = await sql`select seq, held_until, length(body) as size from MESSAGES
      where queue = ${queue} and due <= 0 and held_until <= ${isOrdered ? Number.MAX_SAFE_INTEGER : now}
      order by queue, due, seq limit ${isOrdered ? 1 : room}`;
    // In order, nothing starts while any consumer holds the first.
    return rows.filter((row) => Number(row.held_until) <= now);
  }
}
