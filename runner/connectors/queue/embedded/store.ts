import path from 'node:path';
import { DatabaseSync, type StatementSync } from 'node:sqlite';
import { setImmediate as nextTurn, setTimeout as pause } from 'node:timers/promises';
import type { Clock } from '../../../engine/clock.ts';
import { messageOf, SetupError } from '../../../engine/failure.ts';
import type { ConnectorContext } from '../../connection.ts';
import { isBusy, prepareFormat } from './format.ts';

/** Work that every commit ends with, once the writes are done. */
export interface CommitStage {
  finish(): void;
  committed(): void;
  failed(error: Error): void;
}

export type StoreContext = Pick<ConnectorContext, 'clock' | 'dataFolder'>;

/** By folder. A store in memory belongs to one flow test, as its clock does. */
const openStores = new Map<string | Clock, Store>();

/** The one file that holds all embedded queues and the runner's own records, so that they can change in one commit. */
export class Store {
  readonly folder: string | undefined;
  readonly clock: Clock;
  stage: CommitStage | undefined;
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  #users = 0;
  #writes: (() => void)[] = [];
  #commit: Promise<void> | undefined;
  #mustFlush = false;

  /** Each caller must `release` it. */
  static async open(context: StoreContext): Promise<Store> {
    const folder = await context.dataFolder();
    const store = openStores.get(folder ?? context.clock) ?? new Store(folder, context.clock);
    openStores.set(folder ?? context.clock, store);
    store.#users++;
    return store;
  }

  private constructor(folder: string | undefined, clock: Clock) {
    this.folder = folder;
    this.clock = clock;
    const file = folder === undefined ? ':memory:' : path.join(folder, 'queues.db');
    let database: DatabaseSync | undefined;
    try {
      this.#database = database = new DatabaseSync(file, { timeout: 10_000 });
      prepareFormat(database);
    } catch (error) {
      database?.close();
      throw new SetupError(`The queue store ${file} cannot be opened: ${messageOf(error)}`);
    }
  }

  /** A prepared statement, whose rows are arrays. */
  sql(text: string): StatementSync {
    let statement = this.#statements.get(text);
    if (!statement) {
      statement = this.#database.prepare(text);
      statement.setReturnArrays(true);
      this.#statements.set(text, statement);
    }
    return statement;
  }

  rows<Row extends unknown[]>(text: string, ...values: (string | number)[]): Row[] {
    return this.sql(text).all(...values) as unknown as Row[];
  }

  /** The first column of the first row. */
  value<T>(text: string, ...values: (string | number)[]): T | undefined {
    return this.rows<[T]>(text, ...values)[0]?.[0];
  }

  /** Resolves once the work is on disk. All that is asked for in one turn of the event loop is one commit, or none. */
  write(work?: () => void): Promise<void> {
    this.#mustFlush = true;
    return this.jot(work);
  }

  /** As `write`, for what must outlive the process but not a power cut. A commit of nothing else is not flushed. */
  jot(work?: () => void): Promise<void> {
    if (work) this.#writes.push(work);
    return (this.#commit ??= this.clock.hold(this.#commitSoon()));
  }

  async release(): Promise<void> {
    while (this.#commit) await Promise.allSettled([this.#commit]);
    if (--this.#users > 0) return;
    openStores.delete(this.folder ?? this.clock);
    this.#database.close();
  }

  async #commitSoon(): Promise<void> {
    await nextTurn();
    let refusal = this.#begin();
    for (; isBusy(refusal); refusal = this.#begin()) await pause(2);
    const writes = this.#writes;
    this.#writes = [];
    this.#mustFlush = false;
    this.#commit = undefined;
    try {
      if (refusal) throw refusal;
      for (const work of writes) work();
      this.stage?.finish();
      this.sql('commit').run();
    } catch (error) {
      // After a full disk, SQLite may have rolled back by itself.
      if (this.#database.isTransaction) this.sql('rollback').run();
      this.stage?.failed(error as Error);
      throw error;
    }
    this.stage?.committed();
  }

  #begin(): unknown {
    try {
      // It cannot be changed inside a transaction.
      this.#database.exec(`pragma synchronous = ${this.#mustFlush ? 'full' : 'normal'}`);
      this.sql('begin immediate').run();
      return undefined;
    } catch (error) {
      return error;
    }
  }
}
