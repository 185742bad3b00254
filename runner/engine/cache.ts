import { LRUCache } from 'lru-cache';
import { limits } from '../../language/limits.ts';
import { objectOf } from '../../language/values/objects.ts';
import type { Value, ValueObject } from '../../language/values/value.ts';
import type { Clock } from './clock.ts';

/** The runner's cache. Entries expire by the runner's clock, which tests and the debugger control. */
export class Cache {
  readonly #clock: Clock;
  // A size, unlike `max`, sets no memory aside in advance.
  readonly #entries = new LRUCache<string, { readonly value: Value; readonly expires: number }>({
    maxSize: limits.cacheKeys.value,
    sizeCalculation: () => 1,
  });

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get(key: string): Value {
    const entry = this.#entries.get(key);
    return entry && entry.expires > this.#clock.now() ? entry.value : null;
  }

  set(key: string, value: Value, ttl = Infinity): void {
    if (value === null) this.#entries.delete(key);
    else this.#entries.set(key, { value, expires: this.#clock.now() + ttl });
  }

  toValue(): ValueObject {
    const now = this.#clock.now();
    const live = [...this.#entries.entries()].filter(([, entry]) => entry.expires > now);
    return objectOf(live.toReversed().map(([key, entry]) => [key, entry.value]));
  }
}
