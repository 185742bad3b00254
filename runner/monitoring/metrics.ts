import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { addressOf } from '../../language/flow/parts.ts';
import type { Frame, Run } from '../engine/frame.ts';
import type { Observer } from '../engine/observer.ts';

const buckets = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];

/** Labels hold only names from the flow files, never a value from a request, so their number is bounded and they leak nothing. */
export function createMetrics(): { readonly registry: Registry; readonly observer: Observer } {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const runs = new Counter({
    registers,
    name: 'millrace_runs_total',
    help: 'Runs that have ended.',
    labelNames: ['flow', 'outcome'],
  });
  const inFlight = new Gauge({
    registers,
    name: 'millrace_runs_in_flight',
    help: 'Runs under way.',
    labelNames: ['flow'],
  });
  const runTime = new Histogram({
    registers,
    buckets,
    name: 'millrace_run_duration_seconds',
    help: 'How long runs take.',
    labelNames: ['flow'],
  });
  const failures = new Counter({
    registers,
    name: 'millrace_step_failures_total',
    help: 'Failed attempts, handled or not.',
    labelNames: ['flow', 'step', 'kind'],
  });
  const deadLetters = new Counter({
    registers,
    name: 'millrace_dead_letters_total',
    help: 'Messages dead-lettered after a run.',
    labelNames: ['queue'],
  });
  const timers = new WeakMap<Run, () => void>();

  const observer: Observer = {
    frameStarted({ kind, run, flow }: Frame) {
      if (kind !== 'run') return;
      inFlight.inc({ flow: flow.name });
      timers.set(run, runTime.startTimer({ flow: flow.name }));
    },
    frameEnded({ kind, run, flow }, failure) {
      if (kind !== 'run') return;
      inFlight.dec({ flow: flow.name });
      timers.get(run)?.();
      runs.inc({ flow: flow.name, outcome: failure?.facts.kind ?? 'success' });
    },
    failed({ flow }, { facts: { at, step, kind } }) {
      failures.inc({ flow: flow.name, step: step ?? (at ? addressOf(at) : ''), kind });
    },
    deadLettered: (_, queue) => deadLetters.inc({ queue }),
  };
  return { registry, observer };
}
