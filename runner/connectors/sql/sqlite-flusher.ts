import { open } from 'node:fs/promises';
import { downstreamFailure, messageOf } from '../../engine/failure.ts';

/**
 * Makes commits durable. With `synchronous = normal` SQLite leaves out just one flush, that of its log after each
 * commit. Doing it here, outside the writer's lock, lets many commits share one.
 */
export class LogFlusher {
  readonly #log: string;
  #latest: Promise<void> = Promise.resolve();
  #next: Promise<void> | undefined;

  constructor(databaseFile: string) {
    this.#log = `${databaseFile}-wal`;
  }

  /** Resolves once all that was committed before the call is on the disk. */
  flush(): Promise<void> {
    const start = () => {
      this.#next = undefined;
      return this.#sync();
    };
    return (this.#next ??= this.#latest = this.#latest.then(start, start));
  }

  async #sync(): Promise<void> {
    try {
      const log = await open(this.#log, 'r+');
      await log.datasync().finally(() => log.close());
    } catch (error) {
      // The last connection to close moves the log into the database, and flushes that.
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return;
      throw downstreamFailure('sql', `The commit could not be written to the disk: ${messageOf(error)}`);
    }
  }
}
