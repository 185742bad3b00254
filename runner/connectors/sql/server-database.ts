import { unescape } from 'node:querystring';
import type { SqlPart } from '../../../language/expression/compile.ts';
import type { ConnectorOf } from '../../../language/flow/connector.ts';
import { Cancellation } from '../../engine/cancellation.ts';
import { asFailure, downstreamFailure, messageOf, SetupError } from '../../engine/failure.ts';
import { Semaphore } from '../../engine/semaphore.ts';
import type { ConnectorContext } from '../connection.ts';
import { tlsOptions, type TlsOptions } from '../tls.ts';
import type { Database, DatabaseTransaction, QueryContext, SqlResult } from './database.ts';
import { Pool, runAlone, type Lease } from './pool.ts';
import type { Dialect, Session } from './session.ts';
import { renderStatement } from './statement.ts';
import { SessionTransaction, type TransactionSource } from './transaction.ts';

export type ServerSettings = ConnectorOf<'mysql' | 'postgres'>;

export interface Address {
  readonly host: string;
  readonly port: number;
  readonly database?: string;
  readonly user?: string;
  readonly password?: string;
  readonly ssl?: TlsOptions;
}

/** What differs between kinds of database server. */
export interface Driver {
  readonly dialect: Dialect;
  /** The first is the usual one. */
  readonly schemes: readonly string[];
  readonly port: number;
  /** Throws the library's own error. */
  connect(address: Address): Promise<Session>;
  /** Whether an error from `connect` says that the settings are wrong, and not that the server is away. */
  isRefusal(error: unknown): boolean;
}

export const connectTimeout = 10_000;
const retryDelay = 2000;
const certificateFault = /CERT|SIGNATURE/;

export async function openServer(
  driver: Driver,
  settings: ServerSettings,
  context: ConnectorContext,
): Promise<Database> {
  const database = new ServerDatabase(driver, await addressOf(driver, settings, context), settings, context);
  try {
    await database.probe();
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}

async function addressOf(driver: Driver, settings: ServerSettings, context: ConnectorContext): Promise<Address> {
  const url = URL.parse(settings.url.replace(/^jdbc:/, ''));
  const owner = `The \`url\` of the connector \`${context.name}\``;
  if (!url?.hostname || !driver.schemes.includes(url.protocol.slice(0, -1)))
    throw new SetupError(`${owner} must look like ${driver.schemes[0]}://host:${driver.port}/database.`);
  // Ignoring an option such as `sslmode=require` would be worse than refusing it.
  if (url.search) throw new SetupError(`${owner} cannot hold options. Use \`tls\`, \`username\` and \`password\`.`);
  const ssl = await tlsOptions(settings.tls, context);
  const database = unescape(url.pathname.slice(1));
  const user = settings.username ?? unescape(url.username);
  const password = settings.password ?? unescape(url.password);
  context.secrets.add(password);
  const host = url.hostname.replace(/^\[|\]$/g, '');
  return { host, port: Number(url.port || driver.port), database, user, password, ssl };
}

class ServerDatabase implements Database, TransactionSource {
  readonly dialect: Dialect;
  readonly #driver: Driver;
  readonly #address: Address;
  readonly #context: ConnectorContext;
  readonly #init: string | undefined;
  readonly #title: string;
  readonly #pool: Pool;
  readonly #places: Semaphore;
  readonly #closing = new Cancellation();
  #initialised: Promise<void> | undefined;
  #isDown = false;
  #refused = false;
  #retry: NodeJS.Timeout | undefined;

  constructor(driver: Driver, address: Address, settings: ServerSettings, context: ConnectorContext) {
    this.dialect = driver.dialect;
    this.#driver = driver;
    this.#address = address;
    this.#context = context;
    this.#init = settings.init;
    this.#title = `The database \`${context.name}\` at ${address.host}:${address.port}`;
    this.#pool = new Pool(() => this.#connect(), context.clock);
    this.#places = new Semaphore(settings.maxConnections);
  }

  async query(parts: readonly SqlPart[], context: QueryContext): Promise<SqlResult> {
    const statement = renderStatement(parts, this.dialect);
    return runAlone(await this.lease(context), statement, context.cancellation);
  }

  begin(): DatabaseTransaction {
    return new SessionTransaction(this);
  }

  lease({ cancellation, suspended }: QueryContext): Promise<Lease> {
    // If runs that each hold a connection queued for a second, a full pool would never free one.
    return this.#pool.lease(SessionTransaction.holdsSession(suspended, this) ? undefined : this.#places, cancellation);
  }

  /** Connects if it can. It throws only for what waiting will not mend. */
  async probe(): Promise<void> {
    try {
      (await this.#pool.lease(undefined, this.#closing)).release();
    } catch (error) {
      if (this.#refused) throw new SetupError(messageOf(error));
    }
  }

  close(): Promise<void> {
    this.#closing.cancel(downstreamFailure('connection', `${this.#title} has been closed.`));
    clearTimeout(this.#retry);
    return this.#pool.close();
  }

  async #connect(): Promise<Session> {
    const session = await this.#driver.connect(this.#address).catch((error: unknown) => {
      const { code = '' } = error as { code?: string };
      throw this.#unavailable(messageOf(error), this.#driver.isRefusal(error) || certificateFault.test(code));
    });
    try {
      if (this.#init) await (this.#initialised ??= session.script(this.#init));
    } catch (error) {
      this.#initialised = undefined;
      await session.end();
      throw this.#unavailable(`its \`init\` failed: ${messageOf(error)}`, asFailure(error).facts.kind !== 'connection');
    }
    if (this.#isDown) this.#context.log('info', `${this.#title} is available again.`);
    this.#isDown = false;
    return session;
  }

  #unavailable(cause: string, refused: boolean): Error {
    const detail = `${this.#title} ${refused ? 'cannot be used' : 'cannot be reached'}: ${cause.replace(/\.$/, '')}.`;
    if (!this.#isDown && !refused) this.#context.log('warn', `${detail} Trying again until it answers.`);
    this.#isDown = true;
    this.#refused = refused;
    clearTimeout(this.#retry);
    if (!refused && !this.#closing.reason) {
      const report = (error: unknown) => this.#context.log('error', messageOf(error));
      this.#retry = setTimeout(() => this.probe().catch(report), retryDelay).unref();
    }
    return downstreamFailure('connection', detail, { sent: false });
  }
}
