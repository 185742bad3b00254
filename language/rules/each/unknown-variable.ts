import { gluAdvice } from '../../expression/other-spellings.ts';
import type { NameSite } from '../../flow/read.ts';
import { changeTo, replaceInScalar, setUnder } from '../fixes.ts';
import { builtInVariables } from '../model/built-in-variables.ts';
import type { Read } from '../model/file-view.ts';
import { nearest, suggestion } from '../nearest.ts';
import type { FileContext, FlowContext, Rule } from '../rule.ts';

export const unknownVariable: Rule = {
  file(context) {
    // A default in a param set may read the variables of any flow that uses the set, so it is checked with each.
    for (const read of context.view.reads) if (read.site.atLoad) checkAtLoad(context, read);
  },
  flow(context) {
    const { variables, reads, names, doubts, flow, ask } = context;
    const hasUnknownSet = flow.use?.some((set) => !ask('paramSet', set));
    const isUnknown = (name: string) =>
      !variables.typeOf(name) && !hasUnknownSet && !doubts.has(name) && !ask('isInDoubt', name);
    for (const read of reads) {
      if (read.site.atLoad) checkAtLoad(context, read);
      else if (isUnknown(read.variable.name)) reportInFlow(context, read);
    }
    for (const site of names)
      if ('uses' in site.role && site.role.uses === 'paramSet') checkDefaults(context, site, isUnknown);
  },
};

function checkAtLoad({ ask, report, spanIn }: FileContext, { site, variable }: Read): void {
  const { name } = variable;
  if (name === 'env' || ask('constant', name) || ask('isInDoubt', name)) return;
  const at = spanIn(site, variable);
  const likely = nearest(name, [...ask('names', 'constant'), 'env']);
  const advice = suggestion(
    likely,
    `\`${site.field}\` is worked out when the project loads, so it can use only constants and \`env\`.`,
  );
  report('unknown-variable', at, `There is no constant \`${name}\`. ${advice}`, () => [
    changeTo(likely, at),
    /^[A-Z][A-Z\d_]*$/.test(name) ? changeTo(`env.${name}`, at) : undefined,
  ]);
}

function checkDefaults(context: FlowContext, set: NameSite, isUnknown: (name: string) => boolean): void {
  const { ask, report, flow } = context;
  const laterSets = flow.use?.slice(flow.use.indexOf(set.name) + 1) ?? [];
  const replacements = [...laterSets.flatMap((each) => ask('paramSet', each) ?? []), ...(flow.params ?? [])];
  for (const param of ask('paramSet', set.name) ?? []) {
    if (replacements.some(({ name }) => name === param.name)) continue;
    for (const name of param.reads.filter(isUnknown)) {
      const advice = suggestion(nearestVariable(context, name), 'Declare it in `params`, or change the default.');
      const cause = `The default of \`${param.name}\` in \`${set.name}\` reads \`${name}\`, which this flow does not have.`;
      report('unknown-variable', set.node, `${cause} ${advice}`);
    }
  }
}

function nearestVariable({ variables, ask }: FlowContext, name: string): string | undefined {
  const isRequestField = Object.hasOwn(builtInVariables.get('request')!.members!, name) && name !== 'id';
  return isRequestField
    ? `request.${name}`
    : nearest(name, [...variables.assignments.keys(), ...ask('names', 'constant'), ...builtInVariables.keys()]);
}

function reportInFlow(context: FlowContext, { site, variable }: Read): void {
  const { report, spanIn, file, flow, excludedNames } = context;
  const { name } = variable;
  const at = spanIn(site, variable);
  const glu = gluAdvice(name);
  if (glu) {
    const message = `\`${name}\` is GLU.Ware's word. ${glu.advice}`;
    return report('unknown-variable', at, message, () => [changeTo(glu.replacement, at)]);
  }
  if (excludedNames.some((each) => each.name === name && 'declares' in each.role)) {
    return report(
      'unknown-variable',
      at,
      `Only an excluded step gives \`${name}\` a value. Set it elsewhere, or exclude this too.`,
    );
  }
  const likely = nearestVariable(context, name);
  const advice = suggestion(likely, 'Declare it in `params` or `set`. If it is text, put it in quotes.');
  report('unknown-variable', at, `There is no variable \`${name}\`. ${advice}`, () => [
    likely === undefined ? undefined : replaceInScalar(`Change to ${likely}`, file, site.node, variable, likely),
    setUnder(`Declare the param ${name}`, file, flow.$node, ['params', name], 'text', [
      'set',
      'handlers',
      'steps',
      'response',
      'onError',
    ]),
  ]);
}
