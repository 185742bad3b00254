import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { messageOf, SetupError } from '../engine/failure.ts';

const sqliteBusy = 5;

export function dataFolderPath(projectFolder: string, given: string | undefined): string {
  return given === undefined ? join(projectFolder, '.millrace') : resolve(given);
}

/** Where queues and databases are kept. One runner owns it, through a lock that even a crash releases. */
export class DataFolder {
  readonly #path: string;
  #lock: Promise<DatabaseSync> | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  async claim(): Promise<string> {
    await (this.#lock ??= this.#takeLock());
    return this.#path;
  }

  async release(): Promise<void> {
    const lock = await this.#lock?.catch(() => undefined);
    this.#lock = undefined;
    lock?.close();
  }

  async #takeLock(): Promise<DatabaseSync> {
    const { DatabaseSync } = await import('node:sqlite');
    try {
      makeDataFolder(this.#path);
      // A runner that was stopped a moment ago may still be closing.
      const lock = new DatabaseSync(join(this.#path, 'runner.lock'), { timeout: 1000 });
      lock.exec('pragma journal_mode = memory; begin exclusive');
      return lock;
    } catch (error) {
      this.#lock = undefined;
      throw new SetupError(
        (error as { errcode?: number }).errcode === sqliteBusy
          ? `Another runner is using ${this.#path}. Stop it, or give this one its own folder with --data.`
          : `The data folder ${this.#path} cannot be used: ${messageOf(error)}. Pick another with --data.`,
      );
    }
  }
}

/** Messages may hold anything, so only their owner may read the folder, and git leaves it out. */
export function makeDataFolder(path: string): void {
  if (mkdirSync(path, { recursive: true, mode: 0o700 })) writeFileSync(join(path, '.gitignore'), '*\n');
}
