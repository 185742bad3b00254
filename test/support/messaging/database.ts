import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { databaseServer } from '../databases.ts';
import { temporaryFolder } from '../temporary.ts';
import { connectorOn } from './project.ts';
import { until, type Transport } from './transport.ts';

type Query = (text: string, values?: unknown[]) => Promise<Record<string, never>[]>;

export interface DatabaseTransport extends Transport {
  /** Plain SQL with `?` for each value, on a client of its own. */
  readonly query: Query;
  close(): Promise<unknown>;
}

async function connect(engine: 'sqlite' | 'mysql' | 'postgres') {
  if (engine === 'sqlite') {
    const file = path.join(temporaryFolder(), 'my queues é.sqlite');
    const database = new DatabaseSync(file);
    // Waiting inside SQLite would stall a runner in this process, which may be the one that holds the lock.
    const attempt = (text, values) => {
      try {
        return database.prepare(text).all(...values);
      } catch (error) {
        if (!/locked/.test(error.message)) throw error;
        return undefined;
      }
    };
    const query = ((text, values = []) =>
      until(
        () => attempt(text, values),
        () => 'the lock',
      )) as Query;
    return { settings: { url: `sqlite:${file}` }, query, close: async () => database.close() };
  }
  const { settings } = await databaseServer(engine);
  const { username: user, password } = settings;
  const { hostname: host, port, pathname } = new URL(settings.url);
  const address = { host, port: Number(port), user, password, database: pathname.slice(1) };
  if (engine === 'mysql') {
    const pool = mysql.createPool({ ...address, allowPublicKeyRetrieval: true });
    return {
      settings,
      query: (async (text, values) => (await pool.query(text, values))[0]) as Query,
      close: () => pool.end(),
    };
  }
  const pool = new pg.Pool(address).on('error', () => {});
  const numbered = (text: string, n = 0) => text.replaceAll('?', () => `$${++n}`);
  return {
    settings,
    query: (async (text, values) => (await pool.query(numbered(text), values)).rows) as Query,
    close: () => pool.end(),
  };
}

/** Reaches the table with plain SQL, by the format in docs/transports-files.md. */
export async function databaseTransport(engine: 'sqlite' | 'mysql' | 'postgres'): Promise<DatabaseTransport> {
  const { query, close, ...server } = await connect(engine);
  const settings = { ...server.settings, type: 'database', pollInterval: '40ms' };
  // Opening the connector makes the tables.
  await (await connectorOn({ settings })).close();
  return {
    settings,
    query,
    close,
    async put(queue, letters) {
      const rows = letters.map(({ body, contentType, headers }) => [
        queue,
        body,
        contentType,
        headers ? JSON.stringify({ headers }) : null,
      ]);
      const places = rows.map(() => '(?, ?, ?, ?)').join();
      await query(
        `insert into millrace_messages_v1 (queue, body, content_type, properties) values ${places}`,
        rows.flat(),
      );
    },
    async drain(queue) {
      const rows = await query('select * from millrace_messages_v1 where queue = ? and due = 0 order by seq', [queue]);
      if (rows.length > 0)
        await query(`delete from millrace_messages_v1 where seq in (${rows.map(({ seq }) => seq).join()})`);
      return rows.map((row) => ({
        ...JSON.parse(row.properties ?? '{}'),
        body: Buffer.from(row.body),
        contentType: row.content_type,
      }));
    },
  };
}
