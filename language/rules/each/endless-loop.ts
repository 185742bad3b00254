import { spanOf } from '../../flow/model.ts';
import type { Ask } from '../model/facts.ts';
import type { Rule } from '../rule.ts';

export const endlessLoop: Rule = {
  flow({ name, names, paths, ask, report }) {
    for (const { owner } of paths.endlessJumps()) {
      const message = `No run can leave this loop back to \`${owner.goto}\`. Add a \`when\` to the \`goto\`, or a \`stop\` inside the loop.`;
      report('endless-loop', spanOf(owner, 'goto'), message);
    }
    for (const next of ask('alwaysRuns', name)) {
      if (!leadsTo(ask, next, name)) continue;
      const site = names.find((each) => each.name === next && (each.field === 'goto' || each.field === 'flow'));
      const way = next === name ? 'itself' : `\`${next}\`, which always leads back to it`;
      if (site) report('endless-loop', site.node, `\`${name}\` always runs ${way}. Add a \`when\` that ends this.`);
    }
  },
};

function leadsTo(ask: Ask, from: string, to: string): boolean {
  const reached = new Set([from]);
  for (const flow of reached) for (const next of ask('alwaysRuns', flow)) reached.add(next);
  return reached.has(to);
}
