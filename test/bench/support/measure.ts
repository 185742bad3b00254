import { readFileSync } from 'node:fs';
import type { TestProcess } from '../../support/processes.ts';

type Figures = Record<string, number>;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/**
 * Runs the contenders in turn, round after round, so that a slow spell of the machine falls on all alike.
 * Returns the median of each figure that each one reported.
 */
export async function interleaved<Name extends string, Measured extends Figures>(
  rounds: number,
  contenders: Record<Name, () => Promise<Measured>>,
): Promise<Record<Name, Measured>> {
  const samples = Object.keys(contenders).map((name) => ({ name, taken: [] }));
  for (let round = 0; round < rounds; round++) {
    for (const { name, taken } of samples) taken.push(await contenders[name]());
  }
  return Object.fromEntries(samples.map(({ name, taken }) => [name, medians(taken)]));
}

function medians(samples: readonly Figures[]): Figures {
  return Object.fromEntries(Object.keys(samples[0]).map((key) => [key, median(samples.map((sample) => sample[key]))]));
}

export async function timed<Value>(work: () => Value | Promise<Value>): Promise<{ value: Value; ms: number }> {
  const start = performance.now();
  const value = await work();
  return { value, ms: performance.now() - start };
}

/** Resident memory in MB, now and at its highest. */
export function memoryOf({ child }: TestProcess): { now: number; peak: number } {
  const status = readFileSync(`/proc/${child.pid}/status`, 'utf8');
  const megabytes = (field: string) => Number(new RegExp(`${field}:\\s*(\\d+) kB`).exec(status)[1]) / 1024;
  return { now: megabytes('VmRSS'), peak: megabytes('VmHWM') };
}

/** Processor time so far in ms, over all threads. A busy machine disturbs it less than it does the clock. */
export function cpuTimeOf({ child }: TestProcess): number {
  const stat = readFileSync(`/proc/${child.pid}/stat`, 'utf8');
  const [userTicks, systemTicks] = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11, 13);
  return (Number(userTicks) + Number(systemTicks)) * 10;
}
