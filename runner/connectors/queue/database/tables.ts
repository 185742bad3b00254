import { setTimeout as sleep } from 'node:timers/promises';
import type { SqlPart } from '../../../../language/expression/compile.ts';
import type { Value } from '../../../../language/values/value.ts';
import { Cancellation } from '../../../engine/cancellation.ts';
import { systemClock } from '../../../engine/clock.ts';
import { Failure, messageOf, timedOut } from '../../../engine/failure.ts';
import type { Connection } from '../../connection.ts';
import type { Database, DatabaseTransaction, SqlResult } from '../../sql/database.ts';

export type Engine = 'sqlite' | 'mysql' | 'postgres';
export type Sql = (texts: TemplateStringsArray, ...values: Value[]) => Promise<SqlResult>;

/** Their names carry their format, so that a later release can migrate them while older runners still run. */
const names = { MESSAGES: 'millrace_messages_v1', SUBSCRIPTIONS: 'millrace_subscriptions_v1' };
const queryTimeout = 25_000;
const mostTries = 10;

const types = {
  sqlite: { serial: 'integer primary key autoincrement', name: 'text', text: 'text', bytes: 'blob' },
  postgres: { serial: 'bigint generated always as identity primary key', name: 'text', text: 'text', bytes: 'bytea' },
  mysql: {
    serial: 'bigint auto_increment primary key',
    // By default MySQL takes `Orders` and `orders` for one name.
    name: 'varchar(255) character set utf8mb4 collate utf8mb4_bin',
    text: 'longtext character set utf8mb4',
    bytes: 'longblob',
  },
};

function definitions(engine: Engine): string[] {
  const { serial, name, text, bytes } = types[engine];
  const table = engine === 'mysql' ? ' engine = InnoDB' : '';
  return [
    `create table if not exists ${names.MESSAGES} (seq ${serial}, queue ${name} not null, body ${bytes} not null,
      content_type ${text}, properties ${text}, due bigint not null default 0, holder varchar(64),
      held_until bigint not null default 0, constraint ${names.MESSAGES}_order unique (queue, due, seq))${table}`,
    `create table if not exists ${names.SUBSCRIPTIONS} (queue ${name} primary key, topic ${text} not null)${table}`,
  ];
}

/** The two tables, while their database can be reached. In SQL they are `MESSAGES` and `SUBSCRIPTIONS`. */
export class Tables implements Connection {
  readonly #database: Database;
  readonly #engine: Engine;
  readonly #lost: (cause: unknown) => void;

  private constructor(database: Database, engine: Engine, lost: (cause: unknown) => void) {
    this.#database = database;
    this.#engine = engine;
    this.#lost = lost;
  }

  static async open(database: Database, engine: Engine, lost: (cause: unknown) => void): Promise<Tables> {
    const tables = new Tables(database, engine, lost);
    const create = async () => {
      for (const statement of definitions(engine)) await pastDeadlocks(() => tables.#run(database, [statement]));
    };
    // A user who may not make tables can still use those that are there.
    await tables.sql`select 1 from MESSAGES, SUBSCRIPTIONS where 1 = 0`.catch((error: unknown) => {
      if (isOutage(error)) throw error;
      // In PostgreSQL, one of two runners that make them at the same moment fails.
      return create().catch(create);
    });
    return tables;
  }

  /** For reading, and for what a power cut may undo, such as holding a message. */
  readonly sql: Sql = (texts, ...values) =>
    pastDeadlocks(() => this.#run(this.#database, partsOf(texts, values, this.#engine)));

  /** Resolves once the work is committed and on the disk. It may be run more than once. */
  transaction<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    return pastDeadlocks(async () => {
      const transaction = this.#database.begin();
      try {
        const result = await work((texts, ...values) => this.#run(transaction, partsOf(texts, values, this.#engine)));
        await transaction.commit();
        return result;
      } catch (error) {
        await transaction.rollback();
        throw error;
      }
    });
  }

  /** The database outlives its outages, and is closed by the connector. */
  async close(): Promise<void> {}

  async #run(target: Database | DatabaseTransaction, statement: readonly SqlPart[]): Promise<SqlResult> {
    const cancellation = new Cancellation();
    const stopTimer = systemClock.after(queryTimeout, () => cancellation.cancel(timedOut('It did not answer.')));
    try {
      return await target.query(statement, { cancellation, suspended: [], flushes: new Set() });
    } catch (error) {
      if (isOutage(error)) this.#lost(error);
      throw error;
    } finally {
      stopTimer();
    }
  }
}

/** A database ends a deadlock by rolling one side back whole, and expects it to try again. */
async function pastDeadlocks<T>(work: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (tries === mostTries || !/deadlock/i.test(messageOf(error))) throw error;
      await sleep(Math.random() * 10 * tries);
    }
  }
}

function isOutage(error: unknown): boolean {
  return error instanceof Failure && (error.facts.kind === 'connection' || error.facts.kind === 'timeout');
}

/** A list after `values` is the rows to insert. */
function partsOf(texts: readonly string[], values: readonly Value[], engine: Engine): SqlPart[] {
  return texts.flatMap((written, index): SqlPart[] => {
    const text = written.replace(/MESSAGES|SUBSCRIPTIONS/g, (table) => names[table as keyof typeof names]);
    if (index === values.length) return [text];
    const value = { parameter: values[index] ?? null };
    // A queue's statistics are always stale. Shown the limit, PostgreSQL would sort a whole backlog that it took for a few rows.
    if (engine === 'postgres' && text.endsWith('limit ')) return [`${text}(select `, value, '::bigint)'];
    if (!text.endsWith('values ')) return [text, value];
    const cells = (values[index] as Value[][]).flatMap((row, at) =>
      row.flatMap((parameter, column) => [column > 0 ? ', ' : at > 0 ? '), (' : '(', { parameter }]),
    );
    return [text, ...cells, ')'];
  });
}
