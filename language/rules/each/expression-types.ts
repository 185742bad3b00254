import { checkExpression, type CheckOptions } from '../../expression/check.ts';
import type { Type } from '../../expression/types.ts';
import type { ExpressionSite } from '../../flow/read.ts';
import { replaceInScalar } from '../fixes.ts';
import type { FileContext, Rule } from '../rule.ts';

/** Unknown functions, wrong arguments, and operations that fail on every value of their types. */
export const expressionTypes: Rule = {
  file: (context) => check(context, context.view.expressions, (name) => context.ask('constant', name)),
  flow: (context) => check(context, context.expressions, context.variables.typeOf),
};

function check(
  { file, report, spanIn }: FileContext,
  sites: readonly ExpressionSite[],
  typeOf: (name: string) => Type | undefined,
): void {
  for (const site of sites) {
    for (const expression of site.expressions) {
      for (const problem of checkExpression(expression, typeOf, { as: purposeOf(site) }).problems) {
        const { fix } = problem;
        const fixes = fix && (() => [replaceInScalar(`Change to ${fix.text}`, file, site.node, fix, fix.text)]);
        report(problem.code, spanIn(site, problem), problem.message, fixes);
      }
    }
  }
}

function purposeOf({ isCondition, owner, field }: ExpressionSite): CheckOptions['as'] {
  if (isCondition) return 'condition';
  return owner.$field === 'sql' && field === 'query' ? 'sql' : undefined;
}
