import type { NameSite } from '../../flow/read.ts';
import { stepKinds } from '../../flow/step.ts';
import { changeTo, setUnder } from '../fixes.ts';
import { reachOf, stepInReach } from '../model/goto-target.ts';
import { nearest, suggestion } from '../nearest.ts';
import type { FileContext, FlowContext, Rule } from '../rule.ts';

const barriers = { split: 'a `split`', fanOut: 'a branch of `fanOut`', async: 'an async step' };

export const unknownTarget: Rule = {
  file(context) {
    for (const site of context.view.names) {
      if (!('uses' in site.role)) continue;
      if (site.role.uses === 'flow') checkFlow(context, site);
      else if (site.role.uses === 'step') checkTestedStep(context, site);
    }
  },
  flow(context) {
    for (const site of context.names) {
      if (!('uses' in site.role)) continue;
      if (site.role.uses === 'flow') checkFlow(context, site);
      else if (site.role.uses === 'target') checkGoto(context, site);
    }
  },
};

function checkFlow(context: FileContext, { name, node }: NameSite, stepIds?: readonly string[]): void {
  const { ask, report, file } = context;
  if (ask('flow', name)?.isExcluded) {
    return report(
      'excluded-target',
      node,
      `The flow \`${name}\` is excluded. Remove its \`exclude\`, or name another.`,
    );
  }
  if (ask('declaredIn', `flow ${name}`) || ask('isInDoubt', name)) return;
  const likely = nearest(name, [...(stepIds ?? []), ...ask('names', 'flow')]);
  const advice = suggestion(likely, stepIds ? 'Give a step that `id`, or add the flow.' : 'Add it under `flows`.');
  report('unknown-target', node, `There is no ${stepIds ? 'step or flow' : 'flow'} \`${name}\`. ${advice}`, () => [
    changeTo(likely, node),
    file.kind === 'flow'
      ? setUnder(`Add the flow ${name}`, file, file.document.root!, ['flows', name], { steps: [] })
      : undefined,
  ]);
}

function checkGoto(context: FlowContext, site: NameSite): void {
  const { name, node, owner } = site;
  const { ask, report, steps, doubts, names } = context;
  const reach = reachOf(owner);
  const target = stepInReach(reach, name);
  if (target?.exclude) {
    return report(
      'excluded-target',
      node,
      `The step \`${name}\` is excluded. Remove its \`exclude\`, or go to another.`,
    );
  }
  if (target || doubts.has(name)) return;
  const isFlow = ask('flow', name) !== undefined;
  const isStep = steps.some(({ id }) => id === name);
  if (reach.barrier && (isFlow || isStep)) {
    const advice = isFlow ? 'Use `call` to run the flow.' : 'Use `stop: success` to end just this part.';
    return report('unknown-target', node, `\`goto\` cannot leave ${barriers[reach.barrier]}. ${advice}`);
  }
  if (isStep && !isFlow) {
    const message = `The step \`${name}\` is not in this list or one around it, so \`goto\` cannot reach it. Go to the step that holds it.`;
    return report('unknown-target', node, message);
  }
  // The step may stand in a part that was too faulty to keep.
  if (!isFlow && names.some((each) => each.field === 'id' && each.name === name)) return;
  checkFlow(
    context,
    site,
    reach.lists.flatMap((list) => list.flatMap(({ id }) => id ?? [])),
  );
}

function checkTestedStep({ ask, report }: FileContext, { name, node, field }: NameSite): void {
  const kinds = ask('stepKinds', name);
  if (kinds.length === 0) {
    if (ask('isInDoubt', name)) return;
    const likely = nearest(name, ask('names', 'step'));
    const message = `No step that runs has the id \`${name}\`. ${suggestion(likely, 'Give the step that `id`.')}`;
    report('unknown-target', node, message, () => [changeTo(likely, node)]);
  } else if (field === 'mocks' && kinds.every((kind) => kind && !stepKinds[kind].doesIo)) {
    report(
      'invalid-value',
      node,
      `\`${name}\` is a \`${kinds[0]}\` step, which has no I/O to mock. Mock a step that it runs.`,
    );
  }
}
