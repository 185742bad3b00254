import { hash, randomUUID } from 'node:crypto';
import type { SqlPart } from '../../language/expression/compile.ts';
import { limits } from '../../language/limits.ts';
import { toText, type Value } from '../../language/values/value.ts';
import type { Connection } from '../connectors/connection.ts';
import type { Database, SqlResult } from '../connectors/sql/database.ts';
import type { Cancellation } from '../engine/cancellation.ts';
import { systemClock, withDeadline } from '../engine/clock.ts';
import { Failure, messageOf, timedOut } from '../engine/failure.ts';
import type { Log } from '../engine/log.ts';

/** The table's name carries its format, so that a later release can migrate it while older copies still run. */
const table = 'millrace_state_v1';
const never = Number.MAX_SAFE_INTEGER;
const queryTimeout = 10_000;
const sweepInterval = 60_000;

/** Values and locks that all copies of a project share, in one table of the `state` database. */
export class SharedState implements Connection {
  readonly #database: Database;
  readonly #textType: string;
  readonly #project: string;
  readonly #log: Log;
  readonly #unlocking = new Set<Promise<unknown>>();
  #hasTable = false;
  #sweptAt = 0;

  constructor(database: Database, type: string, project: string, log: Log) {
    this.#database = database;
    // MySQL's `text` holds only 64 KB, and a stored response may be larger.
    this.#textType = type === 'mysql' ? 'longtext' : 'text';
    this.#project = project;
    this.#log = log;
  }

  async get(name: string): Promise<string | undefined> {
    const { rows } = await this
      .#sql`select content from TABLE where id = ${this.#idOf(name)} and expires > ${Date.now()}`;
    return rows[0] && toText(rows[0].content ?? null);
  }

  async put(name: string, content: string, expires = never): Promise<void> {
    const id = this.#idOf(name);
    const update = () => this.#sql`update TABLE set content = ${content}, expires = ${expires} where id = ${id}`;
    if ((await update()).count === 0 && !(await this.#insert(id, content, expires))) await update();
    if (Date.now() - this.#sweptAt < sweepInterval) return;
    this.#sweptAt = Date.now();
    await this.#sql`delete from TABLE where expires <= ${Date.now()}`;
  }

  /** Gives a function that unlocks, or nothing if another holds it. The lock of a copy that has died lapses. */
  async tryLock(name: string): Promise<(() => Promise<void>) | undefined> {
    const [id, owner, lease] = [this.#idOf(`lock ${name}`), randomUUID(), limits.sharedLease.value];
    const takeOver = () =>
      this
        .#sql`update TABLE set content = ${owner}, expires = ${Date.now() + lease} where id = ${id} and expires <= ${Date.now()}`;
    if (!(await this.#insert(id, owner, Date.now() + lease)) && (await takeOver()).count === 0) return undefined;
    const warn = (error: unknown) => this.#log('warn', `The shared state cannot be written: ${messageOf(error)}`);
    const renew = () =>
      this.#sql`update TABLE set expires = ${Date.now() + lease} where id = ${id} and content = ${owner}`;
    const renewing = setInterval(() => void renew().catch(warn), lease / 4);
    return async () => {
      clearInterval(renewing);
      const unlocking = this.#sql`delete from TABLE where id = ${id} and content = ${owner}`.catch(warn);
      this.#unlocking.add(unlocking);
      await unlocking;
      this.#unlocking.delete(unlocking);
    };
  }

  async close(): Promise<void> {
    await Promise.all(this.#unlocking);
  }

  /** Hashed, so that it has one length and no collation can make two names equal. */
  #idOf(name: string): string {
    return hash('sha256', `${this.#project}\n${name}`);
  }

  async #insert(id: string, content: string, expires: number): Promise<boolean> {
    try {
      await this.#sql`insert into TABLE (id, content, expires) values (${id}, ${content}, ${expires})`;
      return true;
    } catch (error) {
      if (error instanceof Failure && error.facts.kind === 'constraint') return false;
      throw error;
    }
  }

  async #sql(texts: TemplateStringsArray, ...values: Value[]): Promise<SqlResult> {
    if (!this.#hasTable) {
      const create = () =>
        this.#query([
          `create table if not exists ${table} (id char(64) primary key, content ${this.#textType} not null, expires bigint not null)`,
        ]);
      // In PostgreSQL, one of two copies that create it at the same moment fails.
      await create().catch(create);
      this.#hasTable = true;
    }
    return this.#query(
      texts.flatMap((text, index) => [
        text.replace('TABLE', table),
        ...values.slice(index, index + 1).map((parameter) => ({ parameter })),
      ]),
    );
  }

  #query(statement: readonly SqlPart[]): Promise<SqlResult> {
    // MySQL takes copies that race for one row to be deadlocked, and undoes the statements of all but one.
    const run = (cancellation: Cancellation): Promise<SqlResult> =>
      this.#database.query(statement, { cancellation, suspended: [] }).catch((error: unknown) => {
        if (/deadlock/i.test(messageOf(error))) return run(cancellation);
        throw error;
      });
    return withDeadline(systemClock, queryTimeout, () => timedOut('The state database did not answer.'), run);
  }
}
