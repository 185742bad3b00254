import { entryOf } from '../../source/yaml-tree.ts';
import { removeUnder } from '../fixes.ts';
import type { Rule } from '../rule.ts';

export const scheduleAndStartup: Rule = {
  flow({ flow: { trigger }, file, report }) {
    if (!trigger?.schedule || !trigger.startup) return;
    const fields = ['startup', 'schedule'];
    const second = fields.map((field) => entryOf(trigger.$node, field)!.key).sort((a, b) => b.start - a.start)[0]!;
    const message =
      'A flow runs either on a schedule or at start-up. Keep one, or let a start-up flow `call` this one.';
    report('schedule-and-startup', second, message, () =>
      fields.map((field) => removeUnder(`Remove ${field}`, file, trigger.$node, field)),
    );
  },
};
