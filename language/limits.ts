/** Every limit on size, nesting and rate. The table in docs/limits.md is generated from this one. */
export const limits = {
  jumpsInRun: { value: 1_000_000, of: 'Jumps (`goto`) in one run', beyond: 'The run fails with `INTERNAL_ERROR`.' },
  callDepth: { value: 100, of: 'Nested calls', beyond: 'The run fails with `INTERNAL_ERROR`.' },
  asyncSteps: { value: 1_000, of: 'Async steps under way', beyond: 'Starting another waits.' },
  cacheKeys: { value: 100_000, of: 'Keys in the cache', beyond: 'The least recently used go.' },
  throttleWaiters: { value: 10_000, of: 'Requests waiting on one throttle', beyond: 'The next gets a 429.' },
} as const satisfies Record<string, Limit>;

export interface Limit {
  readonly value: number;
  readonly unit?: 'bytes' | 'ms';
  /** What is counted. */
  readonly of: string;
  /** What happens past it. */
  readonly beyond: string;
}
