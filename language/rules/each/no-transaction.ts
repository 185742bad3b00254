import type { Flow } from '../../flow/flow.ts';
import { spanOf, type ModelNode } from '../../flow/model.ts';
import { changeTo } from '../fixes.ts';
import { isFlow, isStep } from '../../flow/parts.ts';
import type { Rule } from '../rule.ts';

export const noTransaction: Rule = {
  flow({ flow, steps, report }) {
    for (const model of [flow, ...steps]) {
      if (model.transaction !== 'always-join') continue;
      const cause = isStep(model) ? (model.async ? asyncCause : whyNone(model)) : whyTriggerHasNone(flow);
      if (!cause) continue;
      const at = spanOf(model, 'transaction');
      const message = `\`always-join\` needs an open transaction, but ${cause}. Use \`begin-or-join\`.`;
      report('no-transaction', at, message, () => [changeTo('begin-or-join', at)]);
    }
  },
};

const asyncCause = 'an async step runs outside any';

/** Nothing if a transaction is open around the model, or may be. */
function whyNone(model: ModelNode): string | undefined {
  const parent = model.$parent!;
  if (model.$field === 'onError') return '`onError` runs after the rollback';
  if (!isStep(parent) && !isFlow(parent)) return whyNone(parent);
  if (parent.transaction === 'none') return 'this stands under `transaction: none`';
  if (parent.$incomplete || (parent.transaction && parent.transaction !== 'join-if-possible')) return undefined;
  if (isStep(parent)) return parent.async ? asyncCause : whyNone(parent);
  return whyTriggerHasNone(parent);
}

/** A flow with no trigger runs in its caller's transaction. */
function whyTriggerHasNone({ trigger }: Flow): string | undefined {
  return trigger?.http || trigger?.schedule || trigger?.startup
    ? 'only a queue or topic trigger begins one'
    : undefined;
}
