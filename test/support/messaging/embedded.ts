import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { temporaryFolder } from '../temporary.ts';
import { connectorOn } from './project.ts';
import type { Transport } from './transport.ts';

/** Reaches the store with plain SQL, by the format in docs/messaging.md. */
export async function embeddedTransport(): Promise<Transport> {
  const data = temporaryFolder();
  const settings = { type: 'embedded' };
  // Opening the connector makes the store.
  await (await connectorOn({ settings, data })).close();
  function change(queue: string, work) {
    const database = new DatabaseSync(path.join(data, 'queues.db'), { timeout: 30_000 });
    try {
      database.exec('begin immediate');
      database.prepare("insert or ignore into queues (connector, name) values ('broker', ?)").run(queue);
      const { id } = database.prepare("select id from queues where connector = 'broker' and name = ?").get(queue);
      const { added, result } = work(database, id);
      database.prepare('update queues set depth = depth + ? where id = ?').run(added, id);
      database.exec('commit');
      return result;
    } finally {
      database.close();
    }
  }
  return {
    settings,
    data,
    put: async (queue, letters) =>
      change(queue, (database, id) => {
        const insert = database.prepare(
          'insert into messages (queue, id, sent_at, properties, body) values (?, ?, ?, ?, ?)',
        );
        for (const { body, contentType, headers = {} } of letters) {
          insert.run(id, randomUUID(), Date.now(), JSON.stringify({ contentType, headers }), body);
        }
        return { added: letters.length };
      }),
    drain: async (queue) =>
      change(queue, (database, id) => {
        const rows = database.prepare('select properties, body from messages where queue = ? order by seq').all(id);
        database.prepare('delete from messages where queue = ?').run(id);
        return {
          added: -rows.length,
          result: rows.map((row) => ({ ...JSON.parse(row.properties), body: Buffer.from(row.body) })),
        };
      }),
  };
}
