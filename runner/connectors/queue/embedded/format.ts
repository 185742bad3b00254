import type { DatabaseSync } from 'node:sqlite';

/** Kept in `PRAGMA user_version`. docs/messaging.md describes the format. */
const formatVersion = 1;

const schema = `
  create table queues (
    id integer primary key,
    connector text not null,
    name text not null,
    depth integer not null default 0,
    delayed integer not null default 0,
    handed_out integer not null default 0,
    consumed integer not null default 0,
    unique (connector, name)
  );
  create table messages (
    seq integer primary key autoincrement,
    queue integer not null,
    id text not null,
    sent_at integer not null,
    properties text not null,
    body blob not null
  );
  create index messages_by_queue on messages (queue);
  create table delayed (
    seq integer primary key autoincrement,
    queue integer not null,
    due real not null,
    id text not null,
    sent_at integer not null,
    properties text not null,
    body blob not null
  );
  create index delayed_by_queue on delayed (queue, due);
  create table subscriptions (queue integer primary key, pattern text not null);
  create table dedupe (key text primary key, expires real not null, result blob not null);
  create index dedupe_by_expiry on dedupe (expires);
  create table suspects (key text primary key, runs integer not null) without rowid;
  pragma user_version = ${formatVersion};
`;

export function prepareFormat(database: DatabaseSync): void {
  const version = () => Number(database.prepare('pragma user_version').get()?.user_version);
  if (version() > formatVersion) {
    throw new Error(`it has format ${version()}, and this Millrace reads format ${formatVersion}. Update Millrace.`);
  }
  // Only `fullfsync` makes macOS flush the drive's own cache.
  database.exec(`
    pragma journal_mode = wal; pragma synchronous = full; pragma fullfsync = on; pragma journal_size_limit = 16777216
  `);
  if (version() === 0) {
    database.exec('begin immediate');
    if (version() === 0) database.exec(schema);
    database.exec('commit');
  }
  // From here on, a writer waits for its turn without holding up the event loop.
  database.exec('pragma busy_timeout = 5');
}

export function isBusy(error: unknown): boolean {
  const sqliteBusy = 5;
  return (((error as { errcode?: number } | undefined)?.errcode ?? 0) & 0xff) === sqliteBusy;
}
