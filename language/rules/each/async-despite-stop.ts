import { entryOf } from '../../source/yaml-tree.ts';
import type { Step } from '../../flow/step.ts';
import type { FlowView } from '../model/file-view.ts';
import type { Rule } from '../rule.ts';

/** Whether it is a top-level async step that a handler's `goto` or `stop` may skip, in which case it still starts. */
export function mayBeSkipped(step: Step, { flow, handlerLists }: FlowView): boolean {
  if (!step.async || step.$parent !== flow || step.$field !== 'steps') return false;
  return handlerLists.some((list) =>
    list.some(
      ({ goto, stop, $parent, $node }) =>
        (goto !== undefined || stop) && ($parent === flow || $node.start < step.$node.start),
    ),
  );
}

export const asyncDespiteStop: Rule = {
  flow(context) {
    for (const step of context.steps) {
      if (step.when || !mayBeSkipped(step, context)) continue;
      const message =
        "This async step starts even when a handler's `goto` or `stop` skips it. If it should not, give it a `when`.";
      context.report('async-despite-stop', entryOf(step.$node, 'async')!.key, message);
    }
  },
};
