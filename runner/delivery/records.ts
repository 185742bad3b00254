import type { Connection } from '../connectors/connection.ts';
import { Store, type StoreContext } from '../connectors/queue/embedded/store.ts';
import { Dedupe, type DedupeStore } from './dedupe.ts';

/** What the runner remembers about messages, kept beside the embedded queues. */
export class Records implements DedupeStore, Connection {
  readonly atomicScope: Store;
  readonly dedupe = new Dedupe(this);
  readonly #store: Store;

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

  /** How many runs of this message have begun and never ended. */
  unfinishedRuns(message: string): number {
    return this.#store.value<number>('select runs from suspects where key = ?', message) ?? 0;
  }

  setUnfinishedRuns(message: string, runs: number): Promise<void> {
    const store = this.#store;
    return store.write(() => {
      if (runs > 0) store.sql('replace into suspects values (?, ?)').run(message, runs);
      else store.sql('delete from suspects where key = ?').run(message);
    });
  }

  close(): Promise<void> {
    return this.#store.release();
  }
}
