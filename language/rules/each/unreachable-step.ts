import type { ModelNode } from '../../flow/model.ts';
import type { Step } from '../../flow/step.ts';
import { removeUnder } from '../fixes.ts';
import { isStep } from '../../flow/parts.ts';
import { headOf } from '../model/file-view.ts';
import type { Rule } from '../rule.ts';
import { mayBeSkipped } from './async-despite-stop.ts';

export const unreachableStep: Rule = {
  flow(context) {
    const { steps, paths, file, report } = context;
    const isDead = (step: Step) => !paths.isReached(step) && !mayBeSkipped(step, context);
    const isInDead = ({ $parent }: ModelNode): boolean =>
      $parent !== undefined && (!paths.isReached($parent) || (!isStep($parent) && isInDead($parent)));
    /** The step before, in each list. Only the first of a run of such steps is reported. */
    const previous = new Map<unknown, Step>();
    for (const step of steps) {
      const before = previous.get(step.$parent);
      previous.set(step.$parent, step);
      if (!isDead(step) || isInDead(step) || (before && isDead(before))) continue;
      const message =
        'No run gets to this step: every way ends, or goes elsewhere, before it. Remove it, or add a `when` above.';
      report('unreachable-step', headOf(step), message, () => [removeUnder('Remove the step', file, step.$node)]);
    }
  },
};
