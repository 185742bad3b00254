import { stepsUnder } from '../../language/flow/flow.ts';
import { kindOf, type Step, type StepKindName } from '../../language/flow/step.ts';
import type { Flushes } from '../connectors/sql/database.ts';
import type { Frame } from '../engine/frame.ts';
import type { Work } from '../engine/step-work.ts';

/** Kinds that tell nothing to the world outside, so that no one can act on a commit that is not yet on the disk. */
const quietKinds = new Set<StepKindName | undefined>([
  undefined,
  'choose',
  'goto',
  'log',
  'split',
  'sql',
  'steps',
  'stop',
]);

const flushesOfFrame = new WeakMap<Frame, Flushes>();

/** Lets the commits of a split's items share one flush, at its end, if one database is all that they talk to. */
export function sharingFlushes(steps: readonly Step[] | undefined, work: Work): Work {
  const all = stepsUnder([steps]);
  const databases = new Set(all.flatMap(({ sql }) => sql?.connector ?? []));
  if (databases.size !== 1 || all.some((step) => step.async || !quietKinds.has(kindOf(step)))) return work;
  return async (frame) => {
    if (flushesOf(frame)) return work(frame);
    const flushes: Flushes = new Set();
    flushesOfFrame.set(frame, flushes);
    try {
      return await work(frame);
    } finally {
      flushesOfFrame.delete(frame);
      for (const flush of flushes) await flush();
    }
  };
}

export function flushesOf({ kind, parent }: Frame): Flushes | undefined {
  return kind === 'item' && parent ? (flushesOfFrame.get(parent) ?? flushesOf(parent)) : undefined;
}
