import { hash } from 'node:crypto';
import { toText, type Value } from '../../language/values/value.ts';
import type { Cancellation } from '../engine/cancellation.ts';
import { invalidRequest } from '../engine/failure.ts';

/** Where the keys that have succeeded are kept. */
export interface DedupeStore {
  /** A write that is asked for in the same turn as an acknowledgement in this scope is in the same commit. */
  readonly atomicScope?: object;
  /** What was recorded with a key that has not expired. */
  find(key: string): Promise<Uint8Array | undefined>;
  record(key: string, expires: number, result: Uint8Array): Promise<void>;
  /** Where copies share the store: waits for a twin in another copy. Gives a function that unlocks. */
  lock?(key: string, cancellation: Cancellation): Promise<() => Promise<void>>;
}

/** The right to run for a key. Whoever gets one must `release` it, after `record` if the run has succeeded. */
export interface Claim {
  record(expires: number, result?: Uint8Array): Promise<void>;
  release(): void;
}

/** Lets one run at a time have a key, and none once one has succeeded. */
export class Dedupe {
  readonly store: DedupeStore;
  readonly #claimed = new Map<string, Promise<void>>();

  constructor(store: DedupeStore) {
    this.store = store;
  }

  /** Waits for a twin that is under way. Gives what was recorded if the key has succeeded in this flow. */
  async claim(flow: string, value: Value, cancellation: Cancellation): Promise<Claim | Uint8Array> {
    if (value === null) throw invalidRequest('The dedupe key is null.');
    // Hashed, since a key may be long, or a secret such as a card number.
    const key = `${flow}:${hash('sha256', toText(value), 'base64url')}`;
    for (let twin; (twin = this.#claimed.get(key));) await cancellation.race(twin);
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#claimed.set(key, promise);
    let unlock: (() => Promise<void>) | undefined;
    const release = () => {
      void unlock?.();
      if (this.#claimed.get(key) === promise) this.#claimed.delete(key);
      resolve();
    };
    try {
      if (this.store.lock) unlock = await this.store.lock(key, cancellation);
      const recorded = await this.store.find(key);
      if (!recorded)
        return { record: (expires, result = new Uint8Array()) => this.store.record(key, expires, result), release };
      release();
      return recorded;
    } catch (error) {
      release();
      throw error;
    }
  }
}
