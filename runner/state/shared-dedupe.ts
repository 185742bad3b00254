import type { DedupeStore } from '../delivery/dedupe.ts';
import { sleep, systemClock } from '../engine/clock.ts';
import type { SharedState } from './shared-state.ts';

const pollInterval = 100;

export function sharedDedupeStore(state: SharedState): DedupeStore {
  return {
    async find(key) {
      const recorded = await state.get(`dedupe ${key}`);
      return recorded === undefined ? undefined : Buffer.from(recorded, 'base64');
    },
    record: (key, expires, result) =>
      state.put(`dedupe ${key}`, Buffer.from(result).toString('base64'), Math.ceil(expires)),
    async lock(key, cancellation) {
      for (;;) {
        const unlock = await state.tryLock(`dedupe ${key}`);
        if (unlock) return unlock;
        await sleep(systemClock, pollInterval, cancellation);
      }
    },
  };
}
