import type { Rule } from '../rule.ts';

/** Constants are worked out once, in the order of the files and their text. An override takes the place of its constant. */
export const constantOrder: Rule = {
  file({ view, ask, report, spanIn }) {
    const constants = view.names.filter(({ field }) => field === 'constants');
    for (const { site, variable } of view.reads) {
      if (site.field !== 'constants') continue;
      const own = constants.findLast(({ node, owner }) => owner === site.owner && node.start <= site.node.start);
      const order = ask('names', 'constant');
      if (!own || order.indexOf(variable.name) < order.indexOf(own.name)) continue;
      const message = `A constant can use only those above it, and \`${variable.name}\` is not above \`${own.name}\`. Move it up.`;
      report('unknown-variable', spanIn(site, variable), message);
    }
  },
};
