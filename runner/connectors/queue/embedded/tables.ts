import { topicMatcher } from '../../../../language/flow/triggers/topic.ts';
import type { Message, QueueDepth } from '../contract.ts';
import type { Store } from './store.ts';

export interface Stored {
  readonly table: 'messages' | 'delayed';
  readonly seq: number;
  readonly message: Message;
}

export interface Subscription {
  readonly queue: number;
  readonly name: string;
  matches(topic: string): boolean;
}

type Row = [seq: number, id: string, sentAt: number, properties: string, body: Uint8Array];

const columns = 'id, sent_at, properties, body';
// node:sqlite may bind empty bytes as null.
const insertNow = `insert into messages (queue, ${columns}) values (?, ?, ?, ?, coalesce(?, x''))`;
const insertLater = `insert into delayed (queue, ${columns}, due) values (?, ?, ?, ?, coalesce(?, x''), ?)`;
const deletes = { messages: 'delete from messages where seq = ?', delayed: 'delete from delayed where seq = ?' };
const firstDue = 'from delayed where queue = ? and due <= ? order by due, seq limit 1000';

/** The SQL of queues. Whatever changes them is called inside `Store.write`. */
export class Tables {
  readonly #store: Store;
  readonly #ids = new Map<string, number>();
  readonly #subscriptions = new Map<string, Subscription[]>();
  /** Depths are kept, since counting takes as long as the backlog. These are the changes of the commit under way. */
  readonly #changes = new Map<number, Record<Stored['table'], number>>();

  constructor(store: Store) {
    this.#store = store;
  }

  find(connector: string, name: string): number | undefined {
    return this.#store.value('select id from queues where connector = ? and name = ?', connector, name);
  }

  findOrMake(connector: string, name: string): number {
    const key = `${connector}\n${name}`;
    const id =
      this.#ids.get(key) ??
      this.find(connector, name) ??
      this.#store.value<number>('insert into queues (connector, name) values (?, ?) returning id', connector, name)!;
    this.#ids.set(key, id);
    return id;
  }

  depths(connector: string): QueueDepth[] {
    return this.#store
      .rows<[string, number, number]>(
        'select name, depth, delayed from queues where connector = ? order by name',
        connector,
      )
      .map(([name, depth, delayed]) => ({ name, depth: depth + delayed, delayed }));
  }

  subscribe(queue: number, pattern: string): void {
    this.#store.sql('replace into subscriptions values (?, ?)').run(queue, pattern);
    this.#subscriptions.clear();
  }

  unsubscribe(queue: number): void {
    this.#store.sql('delete from subscriptions where queue = ?').run(queue);
    this.#subscriptions.clear();
  }

  subscriptions(connector: string): Subscription[] {
    const query = 'select queue, name, pattern from subscriptions join queues on id = queue where connector = ?';
    const found =
      this.#subscriptions.get(connector) ??
      this.#store
        .rows<[number, string, string]>(query, connector)
        .map(([queue, name, pattern]) => ({ queue, name, matches: topicMatcher(pattern) }));
    this.#subscriptions.set(connector, found);
    return found;
  }

  insert(queue: number, message: Message, due: number | undefined): void {
    const { id, body, headers, contentType, correlationId, replyTo, key, fileName } = message;
    const properties = JSON.stringify({ headers, contentType, correlationId, replyTo, key, fileName });
    const now = this.#store.clock.now();
    const isLater = due !== undefined && due > now;
    if (isLater) this.#store.sql(insertLater).run(queue, id, message.sentAt ?? now, properties, body, due);
    else this.#store.sql(insertNow).run(queue, id, message.sentAt ?? now, properties, body);
    this.#changesOf(queue)[isLater ? 'delayed' : 'messages']++;
  }

  /** False if it had already gone. */
  remove(queue: number, { table, seq }: Stored): boolean {
    const removed = Number(this.#store.sql(deletes[table]).run(seq).changes);
    this.#changesOf(queue)[table] -= removed;
    return removed > 0;
  }

  /** Messages in order, as many as fit in `count` and `bytes`, though at least one. */
  read(table: Stored['table'], queue: number, { after, count, bytes, id }: Page): Stored[] {
    const query = `select seq, ${columns} from ${table} where queue = ? and seq > ?`;
    const rows =
      id === undefined
        ? this.#store.sql(`${query} order by seq limit ?`).iterate(queue, after, count)
        : this.#store.sql(`${query} and id = ? order by seq limit ?`).iterate(queue, after, id, count);
    const page: Stored[] = [];
    let room = bytes;
    for (const row of rows as unknown as Iterable<Row>) {
      const message = Object.assign(JSON.parse(row[3]) as Message, { id: row[1], sentAt: row[2], body: row[4] });
      page.push({ table, seq: row[0], message });
      if ((room -= message.body.length) <= 0) break;
    }
    return page;
  }

  /** Moves delayed messages that are due to the back of their queue. Gives when the next is due. */
  promote(queue: number): number | undefined {
    const now = this.#store.clock.now();
    const nextDue = () => this.#store.value<number | null>('select min(due) from delayed where queue = ?', queue);
    const due = nextDue() ?? undefined;
    if (due === undefined || due > now) return due;
    this.#store.sql(`insert into messages (queue, ${columns}) select queue, ${columns} ${firstDue}`).run(queue, now);
    const moved = Number(
      this.#store.sql(`delete from delayed where seq in (select seq ${firstDue})`).run(queue, now).changes,
    );
    this.#changesOf(queue).delayed -= moved;
    this.#changesOf(queue).messages += moved;
    return nextDue() ?? undefined;
  }

  get changedQueues(): Iterable<number> {
    return this.#changes.keys();
  }

  writeDepths(): void {
    const update = this.#store.sql('update queues set depth = depth + ?, delayed = delayed + ? where id = ?');
    for (const [queue, { messages, delayed }] of this.#changes) update.run(messages, delayed, queue);
    this.#changes.clear();
    this.#subscriptions.clear();
  }

  rolledBack(): void {
    for (const remembered of [this.#changes, this.#ids, this.#subscriptions]) remembered.clear();
  }

  #changesOf(queue: number): Record<Stored['table'], number> {
    let changes = this.#changes.get(queue);
    if (!changes) this.#changes.set(queue, (changes = { messages: 0, delayed: 0 }));
    return changes;
  }
}

interface Page {
  readonly after: number;
  readonly count: number;
  readonly bytes: number;
  readonly id?: string | undefined;
}
