import type { Observer } from '../engine/observer.ts';
import type { Runner } from '../host/runner.ts';
import type { Address } from './endpoints.ts';

export interface MonitoringFlags {
  readonly monitor?: Address;
  readonly otlp?: string;
}

export interface Monitoring {
  readonly observers: readonly Observer[];
  /** Before the runner starts, so that /health answers during a long start-up flow. */
  open(runner: Runner): Promise<void>;
  close(): Promise<void>;
}

/** What is not asked for is not even loaded. */
export async function createMonitoring({ monitor, otlp }: MonitoringFlags): Promise<Monitoring> {
  let watched: Runner | undefined;
  let endpoints: { url: string; close(): void } | undefined;
  const metrics = monitor && (await import('./metrics.ts')).createMetrics();
  const traces =
    otlp === undefined
      ? undefined
      : (await import('./traces.ts')).createTraces(otlp, (message) => watched?.runtime.log('warn', message));
  return {
    observers: [metrics?.observer, traces?.observer].filter((each) => each !== undefined),
    async open(runner) {
      watched = runner;
      if (!monitor || !metrics) return;
      endpoints = await (
        await import('./endpoints.ts')
      ).serveEndpoints(monitor, metrics.registry, () => runner.obstacles);
      runner.runtime.log('info', `Monitoring is on ${endpoints.url}`);
    },
    async close() {
      endpoints?.close();
      await traces?.close();
    },
  };
}
