import { gluAdvice } from '../../expression/other-spellings.ts';
import { changeTo, replaceInScalar, setUnder } from '../fixes.ts';
import { builtInVariables } from '../model/built-in-variables.ts';
import type { Read } from '../model/file-view.ts';
import { nearest, suggestion } from '../nearest.ts';
import type { FileContext, FlowContext, Rule } from '../rule.ts';

export const unknownVariable: Rule = {
  file(context) {
    // A default in a param set may read the variables of any flow that uses the set.
    for (const read of context.view.reads) if (read.site.atLoad) checkAtLoad(context, read);
  },
  flow(context) {
    const { variables, reads, doubts, flow, ask } = context;
    const hasUnknownSet = flow.use?.some((set) => !ask('paramSet', set));
    for (const read of reads) {
      const { name } = read.variable;
      if (read.site.atLoad) checkAtLoad(context, read);
      else if (!variables.typeOf(name) && !hasUnknownSet && !doubts.has(name) && !ask('isInDoubt', name))
        reportInFlow(context, read);
    }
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

function reportInFlow(context: FlowContext, { site, variable }: Read): void {
  const { ask, report, spanIn, file, flow, variables, excludedNames } = context;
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
  const isRequestField = Object.hasOwn(builtInVariables.get('request')!.members!, name) && name !== 'id';
  const likely = isRequestField
    ? `request.${name}`
    : nearest(name, [...variables.assignments.keys(), ...ask('names', 'constant'), ...builtInVariables.keys()]);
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
