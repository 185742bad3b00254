import { topicMatcher } from '../../../../language/flow/triggers/topic.ts';
import { toText, type Value } from '../../../../language/values/value.ts';
import type { ConnectorContext } from '../../connection.ts';
import { Batches, overflows } from '../batches.ts';
import type { Send } from '../contract.ts';
import { noSubscriber, topicHeader } from '../topics.ts';
import { rowOf, seqOf } from './rows.ts';
import type { Sql, Tables } from './tables.ts';

/** Well within every engine's limit on parameters, and MySQL's on the size of a packet. */
const mostInStatement = { count: 500, bytes: 2 * 2 ** 20 };

/** A row that has been handed out. */
export interface Held {
  readonly seq: number;
  readonly holder: string;
  /** Its lease ran out, and another consumer has it. */
  isLost: boolean;
}

interface Change {
  readonly sends: readonly Send[];
  readonly settles: Held | undefined;
}

/** Stores sends and acknowledgements, many in one transaction. */
export class Commits {
  readonly #tables: () => Promise<Tables>;
  readonly #context: ConnectorContext;
  readonly #stored: (queues: ReadonlySet<string>) => void;
  readonly #batches = new Batches<Change>((changes) => this.#commit(changes), overflows(mostInStatement));

  constructor(tables: () => Promise<Tables>, context: ConnectorContext, stored: (queues: ReadonlySet<string>) => void) {
    this.#tables = tables;
    this.#context = context;
    this.#stored = stored;
  }

  /** The sends are stored only if the row that they settle is still its holder's. */
  async add(sends: readonly Send[], settles?: Held): Promise<void> {
    await this.#batches.add({ sends, settles });
    if (settles?.isLost) throw new Error('Its lease ran out, and another consumer has taken it.');
  }

  idle(): Promise<void> {
    return this.#batches.idle();
  }

  async #commit(changes: readonly Change[]): Promise<void> {
    const tables = await this.#tables();
    const held = changes.flatMap(({ settles }) => settles ?? []);
    for (;;) {
      try {
        const queues = await tables.transaction(async (sql) => {
          await remove(sql, held);
          return this.#insert(
            sql,
            changes.flatMap(({ sends, settles }) => (settles?.isLost ? [] : sends)),
          );
        });
        return this.#stored(queues);
      } catch (error) {
        if (!(error instanceof Overtaken)) throw error;
        await markLost(tables.sql, held);
      }
    }
  }

  async #insert(sql: Sql, sends: readonly Send[]): Promise<Set<string>> {
    const routed = sends.some(({ to }) => to.kind === 'topic') ? await this.#route(sql, sends) : sends;
    let [rows, bytes]: [Value[][], number] = [[], 0];
    for (const [index, { to, message, due }] of routed.entries()) {
      rows.push(rowOf(to.name, message, due));
      const next = routed[index + 1]?.message.body.length ?? Infinity;
      if (rows.length < mostInStatement.count && (bytes += message.body.length) + next <= mostInStatement.bytes)
        continue;
      await sql`insert into MESSAGES (queue, body, content_type, properties, due) values ${rows}`;
      [rows, bytes] = [[], 0];
    }
    return new Set(routed.map(({ to }) => to.name));
  }

  async #route(sql: Sql, sends: readonly Send[]): Promise<Send[]> {
    const { rows } = await sql`select queue, topic from SUBSCRIPTIONS`;
    const subscriptions = rows.map((row) => ({ name: toText(row.queue!), matches: topicMatcher(toText(row.topic!)) }));
    return sends.flatMap((send) => {
      const { to, message } = send;
      if (to.kind !== 'topic') return [send];
      const copy = { ...message, headers: { ...message.headers, [topicHeader]: to.name } };
      const reached = subscriptions.filter(({ matches }) => matches(to.name));
      if (reached.length === 0) this.#context.log('warn', noSubscriber(this.#context.name, to.name));
      return reached.map(({ name }) => ({ ...send, to: { kind: 'queue', name } as const, message: copy }));
    });
  }
}

class Overtaken extends Error {}

const byHolder = (held: readonly Held[]) =>
  Map.groupBy(
    held.filter(({ isLost }) => !isLost),
    ({ holder }) => holder,
  );

async function remove(sql: Sql, held: readonly Held[]): Promise<void> {
  for (const [holder, rows] of byHolder(held)) {
    const seqs = [...new Set(rows.map(({ seq }) => seq))];
    const { count } = await sql`delete from MESSAGES where seq in (${seqs}) and holder = ${holder}`;
    if (count < seqs.length) throw new Overtaken();
  }
}

async function markLost(sql: Sql, held: readonly Held[]): Promise<void> {
  for (const [holder, mine] of byHolder(held)) {
    const { rows } =
      await sql`select seq from MESSAGES where seq in (${mine.map(({ seq }) => seq)}) and holder = ${holder}`;
    const kept = new Set(rows.map(seqOf));
    for (const each of mine) each.isLost = !kept.has(each.seq);
  }
}
