import { entryOf } from '../../source/yaml-tree.ts';
import { setUnder } from '../fixes.ts';
import type { Rule } from '../rule.ts';

export const notImported: Rule = {
  flow({ steps, file, report }) {
    for (const step of steps) {
      if (step.notImported === undefined) continue;
      const message = 'The importer could not translate this. Replace it with steps that do the same, or exclude it.';
      report('not-imported', entryOf(step.$node, 'notImported')!.key, message, () => [
        setUnder('Exclude the step', file, step.$node, ['exclude'], true),
      ]);
    }
  },
};
