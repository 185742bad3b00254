import { stepsUnder } from '../../flow/flow.ts';
import { entryOf } from '../../source/yaml-tree.ts';
import { removeUnder } from '../fixes.ts';
import type { Rule } from '../rule.ts';

export const asyncPublish: Rule = {
  flow({ flow: { trigger }, steps, file, report }) {
    // Nobody is told that a scheduled or start-up run has succeeded.
    if ((trigger?.schedule || trigger?.startup) && !trigger.http) return;
    for (const step of steps) {
      if (!step.async || !stepsUnder([[step]]).some((each) => each.publish && !each.exclude)) continue;
      const message =
        'The reply can leave before this message is stored, and a crash would then lose it. Remove `async`.';
      report('async-publish', entryOf(step.$node, 'async')!.key, message, () => [
        removeUnder('Remove async', file, step.$node, 'async'),
      ]);
    }
  },
};
