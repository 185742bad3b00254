import type { Connection } from '../connectors/connection.ts';
import { Store, type StoreContext } from '../connectors/queue/embedded/store.ts';
import { Dedupe, type DedupeStore } from './dedupe.ts';

/** What the runner remembers about messages, kept beside the embedded queues. */
export class Records implements DedupeStore, Connection {
  readonly atomicScope: Store;
  readonly dedupe = new Dedupe(this);
  readonly #store: Store;
  /** Messages with the same id may run side by side, and must not take each other's runs for crashes. */
  readonly #counting = new Map<string, { readonly unfinished: number; runs: number }>();

  static async open(context: StoreContext): Promise<Records> {
    return new Records(await Store.open(context));
  }

  private constructor(store: Store) {
    this.atomicScope = this.#store = store;
  }

  async find(key: string): Promise<Uint8Array | undefined> {
    return this.#store.value('select result from dedupe where key = ? and expires > ?', key, this.#store.clock.now());
  }

  record(key: string, expires: number, result: Uint8Array): Promise<void> {
    const store = this.#store;
    return store.write(() => {
      store.sql("replace into dedupe values (?, ?, coalesce(?, x''))").run(key, expires, result);
      // Each new key clears out two old ones, so the table shrinks with no timer and no long pause.
      store
        .sql('delete from dedupe where rowid in (select rowid from dedupe where expires <= ? limit 2)')
        .run(store.clock.now());
    });
  }

  /** How many runs of this message had begun when a runner died. */
  unfinishedRuns(message: string): number {
    const stored = () => this.#store.value<number>('select runs from suspects where key = ?', message) ?? 0;
    return this.#counting.get(message)?.unfinished ?? stored();
  }

  /** Writes a run down first, and strikes it out when it ends. A store that cannot be written does not stop the run. */
  async counted(message: string, run: () => Promise<void>): Promise<void> {
    const store = this.#store;
    const counting = this.#counting.get(message) ?? { unfinished: this.unfinishedRuns(message), runs: 0 };
    const write = (sql: string, ...values: number[]) =>
      Promise.allSettled([store.jot(() => store.sql(sql).run(message, ...values))]);
    this.#counting.set(message, counting);
    counting.runs++;
    await write('replace into suspects values (?, ?)', counting.unfinished + 1);
    try {
      await run();
    } finally {
      await write('delete from suspects where key = ?');
      if (--counting.runs === 0) this.#counting.delete(message);
    }
  }

  close(): Promise<void> {
    return this.#store.release();
  }
}
