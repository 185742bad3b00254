import type { Connection } from './connection.ts';

interface Shared {
  readonly opening: Promise<Connection>;
  connection?: Connection;
  users: number;
}

/** Keeps a connector open for as long as any generation uses it with the same settings. */
export class ConnectionPool {
  readonly #shared = new Map<string, Shared>();

  async acquire(settings: unknown, open: () => Promise<Connection>): Promise<Connection> {
    const key = JSON.stringify(settings, withoutPlaces);
    const shared = this.#shared.get(key) ?? { opening: open(), users: 0 };
    this.#shared.set(key, shared);
    shared.users++;
    try {
      return (shared.connection = await shared.opening);
    } catch (error) {
      this.#shared.delete(key);
      throw error;
    }
  }

  async release(connection: Connection): Promise<void> {
    for (const [key, shared] of this.#shared) {
      if (shared.connection !== connection || --shared.users > 0) continue;
      this.#shared.delete(key);
      await connection.close();
    }
  }
}

/** Moving a connector in its file does not change it. */
function withoutPlaces(key: string, value: unknown): unknown {
  const isSourceNode = typeof value === 'object' && value !== null && 'start' in value && 'end' in value;
  return key.startsWith('$') || isSourceNode ? undefined : value;
}
