import type { ModelNode } from '../../flow/model.ts';
import { isStep } from '../../flow/parts.ts';
import type { NameSite } from '../../flow/read.ts';
import { resultOf, type Assignment } from '../model/variables.ts';
import type { Rule } from '../rule.ts';

const builtIns: Record<string, string> = {
  last: 'No step with a result has run before this, so `last` is null.',
  error: 'Nothing has failed here, so `error` is null. Read it in an `on` handler, `onError` or the error response.',
};

export const unsetVariable: Rule = {
  flow({ reads, variables, paths, doubts, names, report, spanIn }) {
    let declared: Map<string, NameSite[]> | undefined;
    for (const { site, variable } of reads) {
      const { name } = variable;
      const assignments = variables.assignments.get(name);
      if (site.atLoad || doubts.has(name) || !(assignments ? assignments.length > 0 : Object.hasOwn(builtIns, name)))
        continue;
      if (paths.maySet(name, { owner: site.owner, field: site.field, offset: site.node.start })) continue;
      declared ??= Map.groupBy(
        names.filter(({ role }) => 'declares' in role),
        (each) => each.name,
      );
      const declarations = declared.get(name) ?? [];
      // One that is too faulty to be in the model may come first.
      if (assignments && declarations.length > assignments.length) continue;
      const isApart =
        declarations.length > 0 && declarations.every(({ owner }) => !isWithin(site.owner, copierOf(owner)));
      report(
        'unset-variable',
        spanIn(site, variable),
        assignments ? explain(name, assignments, isApart) : builtIns[name]!,
      );
    }
  },
};

function explain(name: string, [first]: readonly Assignment[], isApart: boolean): string {
  if (first?.step && !resultOf(first.step)) return `The step \`${name}\` has no result, so this is always null.`;
  if (first?.kind === 'item' || first?.kind === 'index') return `\`${name}\` has a value only inside its \`split\`.`;
  return isApart
    ? `\`${name}\` is set only on the copy of the variables that a split's item or an async step works on, so it is null here.`
    : `\`${name}\` is read here before any way through the flow sets it, so it is null. Set it earlier.`;
}

/** The nearest split or async step around a declaration. */
function copierOf(model: ModelNode | undefined): ModelNode | undefined {
  if (!model || model.$field === 'split' || (isStep(model) && model.async)) return model;
  return copierOf(model.$parent);
}

function isWithin(model: ModelNode | undefined, outer: ModelNode | undefined): boolean {
  return model === outer || (model !== undefined && isWithin(model.$parent, outer));
}
