import { hash } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ConnectorOf } from '../../../../language/flow/connector.ts';
import { toText } from '../../../../language/values/value.ts';
import { messageOf, SetupError } from '../../../engine/failure.ts';
import type { ConnectorContext } from '../../connection.ts';
import type { Database } from '../../sql/database.ts';
import type { ServerSettings } from '../../sql/server-database.ts';
import type { Consumer, Delivery, Message, QueueConnector, QueueDepth, Send, Source } from '../contract.ts';
import { optionWarner } from '../ignored-options.ts';
import { inSlices } from '../in-slices.ts';
import { Links, type Link } from '../link.ts';
import { isReplyQueue, replyPrefix } from '../messages.ts';
import { Commits } from './commits.ts';
import { RowConsumer, type Polling } from './consumer.ts';
import { Holder, page } from './holder.ts';
import { messageIn, seqOf } from './rows.ts';
import { Tables, type Engine, type Sql } from './tables.ts';

type Settings = ConnectorOf<'database'>;

const engines: Readonly<Record<string, Engine>> = {
  sqlite: 'sqlite',
  mysql: 'mysql',
  mariadb: 'mysql',
  postgres: 'postgres',
  postgresql: 'postgres',
};

export async function open(settings: Settings, context: ConnectorContext): Promise<QueueConnector> {
  const [, scheme = '', rest = ''] = /^(?:jdbc:)?([a-z]+):(.+)/.exec(settings.url) ?? [];
  const engine = Object.hasOwn(engines, scheme) ? engines[scheme] : undefined;
  if (!engine) {
    const examples = 'postgres://HOST/DATABASE, mysql://HOST/DATABASE or sqlite:FILE';
    throw new SetupError(`The \`url\` of the connector \`${context.name}\` must be like ${examples}.`);
  }
  const database = await openDatabase(engine, rest, settings, context);
  return new DatabaseQueues(settings, context, database).start(engine);
}

async function openDatabase(engine: Engine, file: string, settings: Settings, context: ConnectorContext) {
  if (engine === 'sqlite') {
    // `millrace queue` may have no data folder, and must still reach the real file.
    const keeping = { ...context, dataFolder: async () => context.projectFolder };
    return (await import('../../sql/sqlite.ts')).open({ file }, keeping);
  }
  const driver = await (engine === 'mysql' ? import('../../sql/mysql.ts') : import('../../sql/postgres.ts'));
  return driver.open({ ...settings, type: engine } satisfies ServerSettings, context);
}

class DatabaseQueues implements QueueConnector, Polling {
  readonly name: string;
  readonly delays = true;
  readonly atomicScope = this;
  readonly commits: Commits;
  readonly lease: number;
  readonly pollInterval: number;
  readonly #context: ConnectorContext;
  readonly #database: Database;
  readonly #consumers = new Set<RowConsumer>();
  /** Made on connecting, so that a database that comes up late drops nothing for want of a subscription. */
  readonly #subscriptions = new Map<string, string>();
  readonly #reported = new Set<string>();
  readonly #checkOptions;
  #link!: Link<Tables>;

  constructor({ lease, pollInterval }: Settings, context: ConnectorContext, database: Database) {
    this.name = context.name;
    this.lease = lease;
    this.pollInterval = pollInterval;
    this.#context = context;
    this.#database = database;
    this.#checkOptions = optionWarner(context);
    const stored = (queues: ReadonlySet<string>) => {
      for (const consumer of this.#consumers) if (queues.has(consumer.source.queue)) consumer.notice();
    };
    this.commits = new Commits(() => this.#link.ready(), context, stored);
  }

  get problem(): string | undefined {
    return this.#link.problem;
  }

  async start(engine: Engine): Promise<this> {
    this.#link = await new Links(this.#context, 'its database').open(async (lost) => {
      const tables = await Tables.open(this.#database, engine, lost);
      for (const [queue, topic] of this.#subscriptions) await subscribe(tables, queue, topic);
      return tables;
    });
    return this;
  }

  async sql(): Promise<Sql> {
    return (await this.#link.ready()).sql;
  }

  report(queue: string, error: unknown): void {
    const line = `Connector ${this.name} cannot read ${queue}, and keeps trying: ${messageOf(error)}`;
    if (!this.#link.session || this.#reported.has(line)) return;
    this.#reported.add(line);
    this.#context.log('error', line);
  }

  send(sends: readonly Send[]): Promise<void> {
    for (const { to } of sends) this.#checkOptions(to.options);
    return this.commits.add(sends);
  }

  async prepare({ queue, topic, options }: Source): Promise<void> {
    this.#checkOptions(options);
    if (topic === undefined) return;
    this.#subscriptions.set(queue, topic);
    const tables = this.#link.session;
    if (!tables) return;
    await subscribe(tables, queue, topic).catch((error: unknown) => {
      // After an outage, the link subscribes as it comes back.
      if (this.#link.session)
        throw new SetupError(`Connector ${this.name} cannot subscribe ${queue}: ${messageOf(error)}`);
    });
  }

  async consume(source: Source, receive: (delivery: Delivery) => void): Promise<Consumer> {
    const home = hash('sha256', `${hostname()}\n${await this.#context.dataFolder()}`).slice(0, 24);
    const consumer = new RowConsumer(this, home, source, inSlices(receive));
    this.#consumers.add(consumer);
    if (source.temporary) void Promise.allSettled([this.#dropStaleReplies()]);
    return {
      close: async () => {
        this.#consumers.delete(consumer);
        await consumer.close();
      },
    };
  }

  async subscriptions(): Promise<string[]> {
    const tables = this.#link.session;
    const rows = tables ? (await tables.sql`select queue from SUBSCRIPTIONS`).rows : [];
    return rows.map(({ queue }) => toText(queue!));
  }

  async unsubscribe(subscription: string): Promise<void> {
    this.#subscriptions.delete(subscription);
    await (await this.#link.ready()).transaction((sql) => sql`delete from SUBSCRIPTIONS where queue = ${subscription}`);
  }

  async list(): Promise<QueueDepth[]> {
    const sql = await this.sql();
    const { rows } =
      await sql`select queue, count(*) as depth, count(case when due > ${Date.now()} then 1 end) as waiting
      from MESSAGES group by queue`;
    const empty = (await this.subscriptions()).map((name) => [name, { name, depth: 0 }] as const);
    const filled = rows.map(({ queue, depth, waiting }) => {
      const name = toText(queue!);
      return [name, { name, depth: Number(depth), delayed: Number(waiting) }] as const;
    });
    return [...new Map<string, QueueDepth>([...empty, ...filled]).values()].filter(({ name }) => !isReplyQueue(name));
  }

  async browse(queue: string, limit: number): Promise<Message[]> {
    const sql = await this.sql();
    const { rows } = await sql`select seq, body, content_type, properties from MESSAGES
      where queue = ${queue} order by due, seq limit ${Math.min(limit, Number.MAX_SAFE_INTEGER)}`;
    return rows.map(messageIn);
  }

  async take(queue: string, id: string | undefined, each: (delivery: Delivery) => Promise<void>): Promise<number> {
    const sql = await this.sql();
    const last = await lastSeq(sql);
    let taken = 0;
    for (let after = 0; after < last && (id === undefined || taken === 0);) {
      const { rows } = await sql`select seq, held_until, length(body) as size, properties from MESSAGES
        where queue = ${queue} and seq > ${after} and seq <= ${last} and held_until <= ${Date.now()} order by seq limit ${page}`;
      const wanted = id === undefined ? rows : rows.filter((row) => messageIn(row).id === id).slice(0, 1);
      const holder = new Holder(this, 'taking');
      try {
        const { deliveries, upTo } = await holder.claim(sql, wanted);
        const outcomes = await Promise.allSettled(deliveries.map(each));
        for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
        taken += deliveries.length;
        after = upTo ?? rows.map(seqOf).at(-1) ?? last;
      } finally {
        await holder.close();
      }
    }
    return taken;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#consumers].map((consumer) => consumer.close()));
    await this.#link.close();
    await this.#database.close();
  }

  /** An answer is taken within a poll, unless whoever asked has gone. */
  async #dropStaleReplies(): Promise<void> {
    const last = await lastSeq(await this.sql());
    await sleep(10 * (this.lease + this.pollInterval), undefined, { ref: false });
    const sql = await this.sql();
    await sql`delete from MESSAGES where queue like ${`${replyPrefix}%`} and seq <= ${last}`;
  }
}

async function lastSeq(sql: Sql): Promise<number> {
  return Number((await sql`select max(seq) as seq from MESSAGES`).rows[0]?.seq);
}

async function subscribe(tables: Tables, queue: string, topic: string): Promise<void> {
  const write = async () => {
    const [row] = (await tables.sql`select topic from SUBSCRIPTIONS where queue = ${queue}`).rows;
    if (row?.topic === topic) return;
    // Updating a row that is not there would lock its neighbours' places in MySQL.
    await tables.transaction((sql) =>
      row
        ? sql`update SUBSCRIPTIONS set topic = ${topic} where queue = ${queue}`
        : sql`insert into SUBSCRIPTIONS (queue, topic) values (${queue}, ${topic})`,
    );
  };
  // One of two runners that subscribe at the same moment fails.
  await write().catch(write);
}
