import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { SqlPart } from '../../../language/expression/compile.ts';
import type { ConnectorOf } from '../../../language/flow/connector.ts';
import { Cancellation } from '../../engine/cancellation.ts';
import type { Clock } from '../../engine/clock.ts';
import { messageOf, SetupError } from '../../engine/failure.ts';
import { Semaphore } from '../../engine/semaphore.ts';
import type { ConnectorContext } from '../connection.ts';
import type { Database, DatabaseTransaction, QueryContext, SqlResult } from './database.ts';
import { Pool, runAlone, type Lease } from './pool.ts';
import { doubleQuoted, type Dialect, type Session } from './session.ts';
import { LogFlusher } from './sqlite-flusher.ts';
import { SqliteSession } from './sqlite-session.ts';
import { onlyReads, refused, renderStatement } from './statement.ts';
import { SessionTransaction, type TransactionSource } from './transaction.ts';

const readersAtOnce = 3;

export async function open(
  settings: Pick<ConnectorOf<'sqlite'>, 'file' | 'init'>,
  context: ConnectorContext,
): Promise<Database> {
  const dataFolder = await context.dataFolder();
  const scratch = dataFolder === undefined ? await mkdtemp(path.join(tmpdir(), 'millrace-sql-')) : undefined;
  const file =
    settings.file === undefined || scratch
      ? path.join(scratch ?? dataFolder ?? '', `${context.name}.sqlite`)
      : path.resolve(context.projectFolder, settings.file);
  const database = new SqliteDatabase(file, scratch, settings.init, context);
  try {
    // Most flow tests never reach the database, so theirs starts with its first statement.
    if (!scratch) await database.start();
    return database;
  } catch (error) {
    await database.close();
    throw new SetupError(`The database \`${context.name}\` cannot be opened at ${file}: ${messageOf(error)}`);
  }
}

class SqliteDatabase implements Database, TransactionSource {
  readonly dialect: Dialect = {
    begin: 'begin immediate',
    placeholder: () => '?',
    quote: doubleQuoted,
    emptyList: (before) => before,
  };
  readonly #file: string;
  /** The folder of a database that is thrown away when it closes. */
  readonly #scratch: string | undefined;
  readonly #clock: Clock;
  readonly #pool: Pool;
  readonly #writer = new Semaphore(1);
  readonly #readers = new Semaphore(readersAtOnce);
  readonly #init: string | undefined;
  #prepared: Promise<void> | undefined;
  #flusher: LogFlusher | undefined;

  constructor(file: string, scratch: string | undefined, init: string | undefined, { clock }: ConnectorContext) {
    this.#file = file;
    this.#scratch = scratch;
    this.#init = init;
    this.#clock = clock;
    this.#pool = new Pool(() => this.#connect(), clock);
  }

  async start(): Promise<void> {
    await mkdir(path.dirname(this.#file), { recursive: true });
    (await this.#pool.lease(undefined, new Cancellation())).release();
    // SQLite keeps its log beside the file that a link leads to.
    this.#flusher = new LogFlusher(await realpath(this.#file));
  }

  async query(parts: readonly SqlPart[], context: QueryContext): Promise<SqlResult> {
    const { cancellation } = context;
    const statement = renderStatement(parts, this.dialect);
    if (onlyReads(statement.text))
      return runAlone(await this.#pool.lease(this.#readers, cancellation), statement, cancellation);
    const result = await runAlone(await this.lease(context), statement, cancellation);
    if (context.flushes) context.flushes.add(this.committed);
    else await this.committed();
    return result;
  }

  begin(): DatabaseTransaction {
    return new SessionTransaction(this);
  }

  async lease({ cancellation, suspended }: QueryContext): Promise<Lease> {
    if (SessionTransaction.holdsSession(suspended, this)) {
      throw refused(
        "SQLite has one writer at a time, and this step would wait for its own run's open transaction. " +
          'Let the step join that transaction, or move it before the first `sql` step in it.',
      );
    }
    return this.#pool.lease(this.#writer, cancellation);
  }

  readonly committed = async (): Promise<void> => {
    if (this.#flusher) await this.#clock.hold(this.#flusher.flush());
  };

  async close(): Promise<void> {
    await this.#pool.close();
    if (this.#scratch) await rm(this.#scratch, { recursive: true, force: true });
  }

  async #connect(): Promise<Session> {
    const session = new SqliteSession(this.#file);
    try {
      await (this.#prepared ??= this.#prepare(session));
      await session.script(`pragma synchronous = ${this.#scratch ? 'off' : 'normal'}`);
      return session;
    } catch (error) {
      await session.end();
      throw error;
    }
  }

  async #prepare(session: Session): Promise<void> {
    await session.script(`pragma synchronous = ${this.#scratch ? 'off' : 'full'}; pragma journal_mode = wal`);
    await session.script(this.#init ?? '').catch((error: unknown) => {
      throw refused(`The connector's \`init\` failed in SQLite: ${messageOf(error)}`);
    });
  }
}
