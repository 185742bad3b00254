import { changeTo, declare } from '../fixes.ts';
import { nearest, suggestion } from '../nearest.ts';
import type { Rule } from '../rule.ts';

export const unknownParamSet: Rule = {
  flow({ flow, names, ask, file, report }) {
    if (!flow.use) return;
    for (const { name, role, node } of names) {
      if (!('uses' in role) || role.uses !== 'paramSet') continue;
      if (ask('declaredIn', `paramSet ${name}`) || ask('isInDoubt', name)) continue;
      const likely = nearest(name, ask('names', 'paramSet'));
      const message = `There is no param set \`${name}\`. ${suggestion(likely, 'Declare it under `paramSets`.')}`;
      report('unknown-param-set', node, message, (project) => [
        changeTo(likely, node),
        declare(`Declare the param set ${name}`, project, file, ['paramSets', name], {}),
      ]);
    }
  },
};
