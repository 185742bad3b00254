import { randomBytes } from 'node:crypto';
import type { ValueObject } from '../../../../language/values/value.ts';
import type { Delivery } from '../contract.ts';
import { HandedOut } from '../handed-out.ts';
import type { Commits, Held } from './commits.ts';
import { messageIn, seqOf } from './rows.ts';
import type { Sql } from './tables.ts';

const mostBytesHeld = 64 * 2 ** 20;
/** Keeps each list of rows within every engine's limit on parameters. */
export const page = 500;

/** Starts the name of each holder in this process. */
export const processMark = randomBytes(8).toString('hex');
let holders = 0;

export interface Holding {
  sql(): Promise<Sql>;
  readonly commits: Commits;
  /** How long rows stay held after the last sign of life. */
  readonly lease: number;
}

/** Holds rows against all other consumers, on a lease that it renews. */
export class Holder {
  readonly #name: string;
  readonly #holding: Holding;
  readonly #settled: () => void;
  readonly #held = new Map<number, Held & { readonly size: number }>();
  readonly #renewing: NodeJS.Timeout;
  #bytes = 0;

  /** `home` tells which runner it belongs to, across restarts. */
  constructor(holding: Holding, home: string, settled = () => {}) {
    this.#name = `${home}.${processMark}.${holders++}`;
    this.#holding = holding;
    this.#settled = settled;
    // An outage is reported elsewhere, and a lease that runs out is noticed at the commit.
    this.#renewing = setInterval(() => this.#renew().catch(() => {}), holding.lease / 4);
  }

  get count(): number {
    return this.#held.size;
  }

  get isFull(): boolean {
    return this.#bytes >= mostBytesHeld;
  }

  /** Takes those of the rows that no one holds. Each has `seq`, `held_until` and `size`. It tries those `upTo` one. */
  async claim(sql: Sql, free: readonly ValueObject[]): Promise<{ deliveries: Delivery[]; upTo?: number | undefined }> {
    let bytes = this.#bytes;
    const wanted = free.filter(({ size }) => (bytes += Number(size)) - Number(size) < mostBytesHeld);
    if (wanted.length === 0) return { deliveries: [] };
    const [seqs, now, name] = [wanted.map(seqOf), Date.now(), this.#name];
    await sql`update MESSAGES set holder = ${name}, held_until = ${now + this.#holding.lease}
      where seq in (${seqs}) and held_until <= ${now}`;
    const { rows } = await sql`select seq, body, content_type, properties from MESSAGES
      where seq in (${seqs}) and holder = ${name} order by seq`;
    const abandoned = new Set(wanted.filter((row) => Number(row.held_until) > 0).map(seqOf));
    // A row whose lease ran out while it was still being worked on must not start again.
    const fresh = rows.filter((row) => !this.#held.has(seqOf(row)));
    return { deliveries: fresh.map((row) => this.#hand(row, abandoned.has(seqOf(row)))), upTo: seqs.at(-1) };
  }

  /** Gives back all that it holds. */
  async close(): Promise<void> {
    clearInterval(this.#renewing);
    await this.#holding.commits.idle();
    for (const held of this.#held.values()) held.isLost = true;
    // If it cannot, the lease runs out.
    await this.#setLease(0).catch(() => {});
  }

  #hand(row: ValueObject, redelivered: boolean): Delivery {
    const message = messageIn(row);
    const held = { seq: seqOf(row), holder: this.#name, isLost: false, size: message.body.length };
    this.#held.set(held.seq, held);
    this.#bytes += held.size;
    const forget = () => {
      if (this.#held.get(held.seq) !== held) return;
      this.#held.delete(held.seq);
      this.#bytes -= held.size;
      this.#settled();
    };
    const acknowledge: Delivery['acknowledge'] = (sends = []) =>
      this.#holding.commits.add(sends, held).then(forget, (error: unknown) => {
        if (held.isLost) forget();
        throw error;
      });
    return new HandedOut(message, redelivered, () => held.isLost, acknowledge);
  }

  #renew(): Promise<void> {
    return this.#setLease(Date.now() + this.#holding.lease);
  }

  async #setLease(until: number): Promise<void> {
    const seqs = [...this.#held.keys()];
    while (seqs.length > 0) {
      const sql = await this.#holding.sql();
      await sql`update MESSAGES set held_until = ${until} where seq in (${seqs.splice(0, page)}) and holder = ${this.#name}`;
    }
  }
}
