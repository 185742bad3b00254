import type { Flow } from '../../flow/flow.ts';
import { spanOf, type ModelNode } from '../../flow/model.ts';
import { changeTo } from '../fixes.ts';
import { isFlow, isStep } from '../../flow/parts.ts';
import type { Rule } from '../rule.ts';

export const noTransaction: Rule = {
  flow({ name, flow, steps, ask, report }) {
    for (const model of [flow, ...steps]) {
      if (model.transaction !== 'always-join') continue;
      const atStart = ask('isUsed', `flow ${name}`) ? undefined : whyTriggerHasNone(flow);
      const cause = isStep(model) ? (model.async ? asyncCause : whyNone(model, atStart)) : atStart;
      if (!cause) continue;
      const at = spanOf(model, 'transaction');
      const message = `\`always-join\` needs an open transaction, but ${cause}. Use \`begin-or-join\`.`;
      report('no-transaction', at, message, () => [changeTo('begin-or-join', at)]);
    }
  },
};

const asyncCause = 'an async step runs outside any';

/** Nothing if a transaction is open around the model, or may be. */
function whyNone(model: ModelNode, atStart: string | undefined): string | undefined {
  const parent = model.$parent!;
  if (model.$field === 'onError') return '`onError` runs after the rollback';
  if (!isStep(parent) && !isFlow(parent)) return whyNone(parent, atStart);
  // A step's handlers run after its attempt, and so outside what its own `transaction` says.
  const action = isStep(parent) && model.$field === 'handlers' ? undefined : parent.transaction;
  if (action === 'none') return 'this stands under `transaction: none`';
  if (parent.$incomplete || (action && action !== 'join-if-possible')) return undefined;
  if (isStep(parent)) return parent.async ? asyncCause : whyNone(parent, atStart);
  return atStart;
}

/** A flow with no trigger, like any that is called, runs in its caller's transaction. */
function whyTriggerHasNone({ trigger }: Flow): string | undefined {
  return trigger?.http || trigger?.schedule || trigger?.startup
    ? 'only a queue or topic trigger begins one'
    : undefined;
}
