import { Client, DatabaseError, types, type QueryArrayConfig, type QueryResult } from 'pg';
import { parseJson } from '../../../language/formats/json.ts';
import { Bytes, toText, type Value } from '../../../language/values/value.ts';
import { downstreamFailure, messageOf, type Failure } from '../../engine/failure.ts';
import type { OpenConnector } from '../connection.ts';
import { exactNumber, isoTimestamp, rowsOf } from './columns.ts';
import type { Database, SqlResult } from './database.ts';
import { connectTimeout, openServer, type Address, type Driver, type ServerSettings } from './server-database.ts';
import { doubleQuoted, noRows, type Session, type Statement } from './session.ts';

type Reader = (text: string) => Value;

const asText: Reader = (text) => text;
const builtIn = types.getTypeParser as (oid: number) => (text: string) => unknown;
const splitArray = builtIn(1009);
const readBytea = builtIn(17);

/** Each reader, with the OIDs in pg_type of its types and of their arrays. Any other type is text. */
const knownTypes: readonly (readonly [Reader, number[], number[]])[] = [
  [(text) => text === 't', [16], [1000]],
  [(text) => new Bytes(readBytea(text) as Buffer), [17], [1001]],
  [exactNumber, [20, 21, 23, 26, 700, 701, 1700], [1016, 1005, 1007, 1028, 1021, 1022, 1231]],
  [parseJson, [114, 3802], [199, 3807]],
  [isoTimestamp, [1114, 1184], [1115, 1185]],
  [asText, [], [1003, 1009, 1014, 1015, 1182, 1183, 2951]],
];

const readers = new Map(
  knownTypes.flatMap(([read, scalars, arrays]) => {
    const readItem = (item: unknown): Value => {
      if (Array.isArray(item)) return item.map(readItem);
      return typeof item === 'string' ? read(item) : null;
    };
    const readArray: Reader = (text) => readItem(splitArray(text));
    return [...scalars.map((oid) => [oid, read] as const), ...arrays.map((oid) => [oid, readArray] as const)];
  }),
);

function clientFor(address: Address): Client {
  return new Client({
    ...address,
    ssl: address.ssl ?? false,
    application_name: 'millrace',
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
    connectionTimeoutMillis: connectTimeout,
    types: { getTypeParser: () => asText },
  });
}

class PostgresSession implements Session {
  ended = false;
  readonly #address: Address;
  readonly #client: Client;
  #processId = '';

  constructor(address: Address) {
    this.#address = address;
    this.#client = clientFor(address).on('error', () => (this.ended = true));
  }

  async open(): Promise<this> {
    await this.#client.connect();
    const { rows } = await this.#client.query("select pg_backend_pid() as id, set_config('DateStyle', 'ISO', false)");
    this.#processId = rows[0].id;
    return this;
  }

  async run(commands: readonly string[], statement?: Statement): Promise<SqlResult> {
    if (commands.length > 0) await this.#steer(commands);
    if (!statement) return noRows;
    const values = statement.parameters.map(toParameter);
    // The extended protocol takes one statement only, with or without parameters.
    const query = { text: statement.text, values, rowMode: 'array', queryMode: 'extended' } as QueryArrayConfig;
    const { fields, rows, rowCount } = await this.#client.query(query).catch((error: unknown) => this.#fail(error));
    const columns = fields.map(({ name, dataTypeID }) => ({ name, read: readers.get(dataTypeID) ?? asText }));
    return { rows: rowsOf<string>(columns, rows), count: rowCount ?? rows.length };
  }

  async script(text: string): Promise<void> {
    await this.#client.query(text).catch((error: unknown) => this.#fail(error));
  }

  async interrupt(): Promise<void> {
    const other = clientFor(this.#address).on('error', () => {});
    await other
      .connect()
      .then(() => other.query('select pg_cancel_backend($1)', [this.#processId]))
      .catch(() => this.end());
    void other.end();
  }

  end(): Promise<void> {
    this.ended = true;
    return this.#client.end();
  }

  async #steer(commands: readonly string[]): Promise<void> {
    try {
      const results: QueryResult | QueryResult[] = await this.#client.query(commands.join(';'));
      // After an error that no savepoint undid, PostgreSQL answers a commit by rolling back, and calls that success.
      if (commands.at(-1) === 'commit' && [results].flat().at(-1)?.command !== 'COMMIT')
        throw new Error('The transaction was rolled back, because a statement in it had failed.');
    } catch (error) {
      void this.end();
      this.#fail(error);
    }
  }

  #fail(error: unknown): never {
    const failure = failureOf(error);
    if (failure.facts.kind === 'connection') void this.end();
    throw failure;
  }
}

/** The server gives each parameter the type that its place calls for, reading all of its digits. */
function toParameter(value: Value): Buffer | string | null {
  if (value === null) return null;
  return value instanceof Bytes ? value.data : toText(value);
}

function failureOf(error: unknown): Failure {
  if (!(error instanceof DatabaseError)) return downstreamFailure('connection', messageOf(error));
  const { code = '', message, hint } = error;
  // SQLSTATE class 08 is the connection, 57P a server that is stopping, and 23 an integrity constraint.
  if (/^(?:08(?!P01)|57P)/.test(code)) return downstreamFailure('connection', message);
  return downstreamFailure(code.startsWith('23') ? 'constraint' : 'sql', hint ? `${message}. ${hint}` : message);
}

const postgres: Driver = {
  schemes: ['postgres', 'postgresql'],
  port: 5432,
  dialect: {
    begin: 'begin',
    placeholder: (position) => `$${position}`,
    quote: doubleQuoted,
    emptyList: (before) => before.replace(/\b(not\s+)?in\s*\(\s*$/i, (_, not) => `${not ? '<> all' : '= any'}('{}'`),
  },
  connect: (address) => new PostgresSession(address).open(),
  isRefusal: (error) =>
    error instanceof DatabaseError ? /^(?:28|3D|42501)/.test(error.code ?? '') : /SASL|SSL/.test(messageOf(error)),
};

export const open: OpenConnector<ServerSettings, Database> = (settings, context) =>
  openServer(postgres, settings, context);
