import { childrenOf, type Expression, type ExpressionOf } from '../../expression/syntax.ts';
import { changeTo } from '../fixes.ts';
import { nearest, suggestion, ticked } from '../nearest.ts';
import type { Rule } from '../rule.ts';

export const unknownMember: Rule = {
  flow({ reads, variables, report, spanIn }) {
    for (const { site, variable } of reads) {
      const members = variables.membersOf(variable.name);
      const property = members && propertyOf(variable, site.expressions);
      if (!property || typeof property.value !== 'string' || Object.hasOwn(members, property.value)) continue;
      const likely = nearest(property.value, Object.keys(members));
      const at = spanIn(site, property);
      const advice = suggestion(likely, `It has ${ticked(Object.keys(members), 'and')}.`);
      const isDotted = property.end - property.start === property.value.length;
      const inBody = 'body' in members ? `body.${property.value}` : undefined;
      report(
        'unknown-member',
        at,
        `\`${variable.name}\` has no \`${property.value}\`, so this is always null. ${advice}`,
        () => (isDotted ? [changeTo(likely, at), changeTo(inBody, at)] : []),
      );
    }
  },
};

function propertyOf(variable: Expression, among: readonly Expression[]): ExpressionOf<'literal'> | undefined {
  const around = among.find(({ start, end }) => start <= variable.start && variable.end <= end);
  if (!around) return undefined;
  if (around.kind !== 'member' || around.object !== variable) return propertyOf(variable, childrenOf(around));
  return around.property.kind === 'literal' ? around.property : undefined;
}
