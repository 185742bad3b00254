import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { isBusy } from './format.ts';

/**
 * Held for as long as a process consumes from the store; a crash releases it. Gives a function that releases it, or
 * nothing if another process holds it.
 */
export function lockConsumers(folder: string, patience: number): (() => void) | undefined {
  const lock = new DatabaseSync(path.join(folder, 'queues.lock'), { timeout: patience });
  try {
    lock.exec('pragma journal_mode = off; begin exclusive');
    return () => lock.close();
  } catch (error) {
    lock.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}
