import { spanOf, type ModelNode } from '../../flow/model.ts';
import { changeTo } from '../fixes.ts';
import type { FileContext, Rule } from '../rule.ts';

function refuser(report: FileContext['report']) {
  return (model: ModelNode, field: string, effect: string) => {
    const at = spanOf(model, field);
    report('zero-interval', at, `With \`${field}\` at 0, ${effect}. Give a duration such as 1s.`, () => [
      changeTo('1s', at),
    ]);
  };
}

export const zeroInterval: Rule = {
  file({ file, report }) {
    const refuse = refuser(report);
    for (const { value: each } of (file.kind !== 'test' && file.model?.connectors) || []) {
      if ('pollInterval' in each && each.pollInterval === 0)
        refuse(each, 'pollInterval', 'it would poll without a pause');
      if (each.type === 'database' && each.lease === 0) refuse(each, 'lease', 'no consumer could hold a message');
    }
  },
  flow({ flow: { trigger, throttle }, report }) {
    const refuse = refuser(report);
    for (const field of ['every', 'delay'] as const) {
      if (trigger?.schedule?.[field] === 0) refuse(trigger.schedule, field, 'the flow would run without a pause');
    }
    if (trigger?.queue?.poll === 0) refuse(trigger.queue, 'poll', 'the folder would be listed without a pause');
    if (throttle?.per === 0) refuse(throttle, 'per', 'the throttle would hold nothing back');
  },
};
