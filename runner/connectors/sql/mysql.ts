import mysql, { type Connection, type FieldPacket, type QueryError, type ResultSetHeader } from 'mysql2';
import { downstreamFailure, Failure, messageOf, SetupError } from '../../engine/failure.ts';
import type { OpenConnector } from '../connection.ts';
import { isLoopback } from '../loopback.ts';
import { rowsOf } from './columns.ts';
import type { Database, SqlResult } from './database.ts';
import { columnOf, toParameter, withUtcDate } from './mysql-values.ts';
import { connectTimeout, openServer, type Address, type Driver, type ServerSettings } from './server-database.ts';
import { noRows, type Session, type Statement } from './session.ts';
import { startsWith } from './statement.ts';

const errors = {
  /** A missing value and a failed check, which MySQL keeps out of the SQLSTATE class for constraints. */
  constraint: [1364, 3819],
  /** An ambiguous column, which it keeps in. */
  ambiguous: 1052,
  deadlock: 1213,
  badDate: 1292,
  /** The server is stopping, or has closed this connection. */
  connection: [1053, 1927, 4031],
  /** Access denied, or an unknown database or host. */
  refusal: [1044, 1045, 1049, 1130, 1698, 3159],
};

/** Flags in the status that ends each answer. */
const status = { inTransaction: 1, autocommit: 2 };
const call = /^call\b/i;

function connectTo({ ssl, ...address }: Address): Connection {
  return mysql.createConnection({
    ...address,
    ...(ssl && { ssl: { ...ssl, verifyIdentity: ssl.rejectUnauthorized } }),
    // Without TLS, MySQL's usual sign-in encrypts the password with a key that anyone on the way could swap.
    allowPublicKeyRetrieval: isLoopback(address.host),
    connectTimeout,
    keepAliveInitialDelay: 30_000,
    // Only `init` and our own commands use this. Steps are prepared statements, which are always single.
    multipleStatements: true,
    // The server's limit, 16,382 by default, is shared by all of its clients.
    maxPreparedStatements: 200,
    flags: ['-LOCAL_FILES'],
    rowsAsArray: true,
    supportBigNumbers: true,
    bigNumberStrings: true,
    dateStrings: true,
    jsonStrings: true,
  });
}

class MysqlSession implements Session {
  ended = false;
  readonly #address: Address;
  readonly #connection: Connection;
  #inTransaction = false;
  #abandon: ((reason: Failure) => void) | undefined;

  constructor(address: Address) {
    this.#address = address;
    this.#connection = connectTo(address).on('error', () => (this.ended = true));
  }

  async open(): Promise<this> {
    try {
      await this.#connection.promise().query("set time_zone = '+00:00', autocommit = 1");
      return this;
    } catch (error) {
      if ((error as QueryError).code !== 'PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED') throw error;
      throw new SetupError("it takes this user's password only over an encrypted connection. Set `tls`");
    }
  }

  async run(commands: readonly string[], statement?: Statement): Promise<SqlResult> {
    if (commands.length > 0) {
      await this.script(commands.join(';')).catch((error: unknown) => {
        void this.end();
        throw error;
      });
    }
    if (commands[0] === 'begin') this.#inTransaction = true;
    if (statement) return this.#execute(statement).catch((error: unknown) => this.#failStatement(statement, error));
    this.#inTransaction = false;
    return noRows;
  }

  async script(text: string): Promise<void> {
    await this.#untilEnded(this.#connection.promise().query(text)).catch((error: unknown) => {
      throw this.#failureOf(error);
    });
  }

  async interrupt(): Promise<void> {
    const other = connectTo(this.#address).on('error', () => {});
    await other
      .promise()
      .query(`kill query ${this.#connection.threadId}`)
      .catch(() => this.end());
    other.end(() => {});
  }

  async end(): Promise<void> {
    if (this.ended) return;
    this.ended = true;
    if (this.#abandon) this.#connection.destroy();
    else this.#connection.end(() => {});
    this.#abandon?.(downstreamFailure('connection', 'The connection was closed.'));
  }

  async #execute({ text, parameters }: Statement): Promise<SqlResult> {
    try {
      const running = this.#connection.promise().execute(text, parameters.map(toParameter));
      const [result, fields] = await this.#untilEnded(running);
      this.#checkStatus(Array.isArray(result) ? result.at(-1) : result);
      return resultOf(result, fields);
    } catch (error) {
      // Only the server knows which texts are going into date columns. The statement that it refused did nothing.
      const mayRetry = (error as QueryError).errno === errors.badDate && !startsWith(text, call);
      const mended = mayRetry && withUtcDate(parameters, messageOf(error));
      if (!mended) throw error;
      return this.#execute({ text, parameters: mended });
    }
  }

  /** A procedure may begin or end a transaction, after which other steps would not commit as they seem to. */
  #checkStatus(last: unknown): void {
    const { serverStatus } = (last ?? {}) as Partial<ResultSetHeader>;
    const expected = status.autocommit | (this.#inTransaction ? status.inTransaction : 0);
    if (serverStatus === undefined || (serverStatus & (status.autocommit | status.inTransaction)) === expected) return;
    void this.end();
    throw downstreamFailure(
      'sql',
      this.#inTransaction
        ? "The statement ended the step's transaction. Set `transaction: none` on the step."
        : 'The statement left a transaction of its own open, which has been rolled back.',
    );
  }

  #failStatement({ text }: Statement, error: unknown): never {
    const failure = this.#failureOf(error);
    // It may have failed in the middle of a transaction of its own.
    if (!this.#inTransaction && startsWith(text, call)) void this.end();
    throw failure;
  }

  /** mysql2 never calls back for a command on a connection that has been destroyed. */
  #untilEnded<T>(command: Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.#abandon = reject;
      command.then(resolve, reject);
    }).finally(() => (this.#abandon = undefined));
  }

  #failureOf(error: unknown): Failure {
    if (error instanceof Failure) return error;
    const { errno = 0, sqlState = '', fatal } = error as QueryError;
    const isLost = fatal || this.ended || errors.connection.includes(errno);
    // A deadlock rolls the whole transaction back, after which statements would commit one by one.
    if (isLost || errno === errors.deadlock) void this.end();
    if (isLost) return downstreamFailure('connection', messageOf(error));
    const isConstraint = (sqlState.startsWith('23') && errno !== errors.ambiguous) || errors.constraint.includes(errno);
    return downstreamFailure(isConstraint ? 'constraint' : 'sql', messageOf(error));
  }
}

/** A stored procedure gives a list of results, of which the first counts. */
function resultOf(result: unknown, fields: readonly (FieldPacket | FieldPacket[])[] | undefined): SqlResult {
  if (!Array.isArray(result)) return { rows: [], count: (result as ResultSetHeader).affectedRows };
  const [first] = fields ?? [];
  if (Array.isArray(first)) return resultOf(result[0], first);
  return { rows: rowsOf((fields as FieldPacket[]).map(columnOf), result), count: result.length };
}

const driver: Driver = {
  schemes: ['mysql', 'mariadb'],
  port: 3306,
  dialect: {
    begin: 'begin',
    placeholder: () => '?',
    quote: (name) => `\`${name.replaceAll('`', '``')}\``,
    emptyList: (before) => `${before}select null from dual where false`,
    commitsImplicitly:
      /^(?:(?:create|drop)(?!\s+temporary)|alter|truncate|rename|lock|grant|revoke|analyze|optimize)\b/i,
  },
  connect: (address) => new MysqlSession(address).open(),
  isRefusal: (error) =>
    error instanceof SetupError ||
    errors.refusal.includes((error as QueryError).errno ?? 0) ||
    /SSL/.test((error as QueryError).code),
};

export const open: OpenConnector<ServerSettings, Database> = (settings, context) =>
  openServer(driver, settings, context);
