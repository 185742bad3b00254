import { limits } from '../../language/limits.ts';
import { ConnectionPool } from '../connectors/pool.ts';
import { Cache } from './cache.ts';
import { systemClock, timeOfDay, type Clock } from './clock.ts';
import type { Log, LogSink } from './log.ts';
import { combineObservers, type Observer } from './observer.ts';
import { Secrets } from './secrets.ts';
import { Semaphore } from './semaphore.ts';

export interface RuntimeOptions {
  readonly sink: LogSink;
  readonly clock?: Clock;
  readonly observers?: readonly Observer[];
  /** Makes and claims the data folder. Without it, nothing is kept. */
  readonly dataFolder?: () => Promise<string>;
}

/** What the engine is handed, and what outlives a reload. */
export interface Runtime {
  readonly clock: Clock;
  readonly sink: LogSink;
  readonly log: Log;
  readonly observer: Observer | undefined;
  readonly secrets: Secrets;
  readonly cache: Cache;
  readonly connections: ConnectionPool;
  readonly asyncSteps: Semaphore;
  dataFolder(): Promise<string | undefined>;
}

export function createRuntime({ sink, clock = systemClock, observers = [], dataFolder }: RuntimeOptions): Runtime {
  const secrets = new Secrets();
  return {
    clock,
    sink,
    log: (level, message) => sink({ time: timeOfDay(clock), level, message: secrets.mask(message) }),
    observer: combineObservers(observers),
    secrets,
    cache: new Cache(clock),
    connections: new ConnectionPool(),
    asyncSteps: new Semaphore(limits.asyncSteps.value),
    dataFolder: async () => dataFolder?.(),
  };
}
