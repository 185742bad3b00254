import { builtInConnectors } from '../../flow/connector.ts';
import { isWritten } from '../../flow/model.ts';
import { removeKey } from '../fixes.ts';
import { declaredKind } from '../model/summary.ts';
import type { Rule } from '../rule.ts';

export const unused: Rule = {
  file({ view, file, ask, report }) {
    if (view.flows.some(({ doubts }) => doubts.size > 0)) return;
    for (const site of view.names) {
      const { name, node } = site;
      const kind = declaredKind(site);
      if (!kind || kind === 'flow' || (kind === 'connector' && Object.hasOwn(builtInConnectors, name))) continue;
      if (ask('isUsed', `${kind} ${name}`) || ask('isInDoubt', name)) continue;
      report('unused', node, `Nothing uses \`${name}\`.`, () => [removeKey(`Remove ${name}`, file, node)]);
    }
  },
  flow({ flow, name: flowName, names, reads, doubts, file, ask, report }) {
    const isRun = () => ask('isUsed', `flow ${flowName}`) || ask('isUsed', `tested ${flowName}`);
    if (flow.$key && !flow.$incomplete && !isWritten(flow, 'trigger') && !isRun()) {
      report('unused', flow.$key, `\`${flowName}\` has no trigger, and no flow or test runs it.`);
    }
    const read = new Set(reads.map(({ variable }) => variable.name));
    const unread = names.filter(
      ({ name, role }) => 'declares' in role && role.declares === 'variable' && !read.has(name) && !doubts.has(name),
    );
    if (unread.length === 0) return;
    // Another flow's params come from the variables of the same names.
    const callees = names.filter(({ field }) => field === 'flow' || field === 'goto');
    const handedOn = new Set(callees.flatMap(({ name }) => ask('flow', name)?.params.map((param) => param.name) ?? []));
    for (const { name, node } of unread) {
      if (!handedOn.has(name))
        report('unused', node, `Nothing reads \`${name}\`.`, () => [removeKey(`Remove ${name}`, file, node)]);
    }
  },
};
