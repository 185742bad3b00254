import { changeTo } from '../fixes.ts';
import { isPublished, queueAt, queueKey } from '../model/queues.ts';
import { nearest, suggestion } from '../nearest.ts';
import type { Rule } from '../rule.ts';

export const unconsumedQueue: Rule = {
  flow({ names, ask, report }) {
    for (const site of names) {
      if (!isPublished(site)) continue;
      const { connector, queue } = queueAt(site);
      // Other programs may consume from any broker but the embedded one.
      const { type, overrides } = ask('connector', connector);
      if (type !== 'embedded' || overrides.some((each) => each.type !== 'embedded')) continue;
      if ([queue, '*'].some((name) => ask('consumers', queueKey(connector, name)).length > 0)) continue;
      const likely = site.name === queue ? nearest(queue, ask('consumedQueues', connector)) : undefined;
      const message = `No flow consumes \`${queue}\`, so its messages pile up. ${suggestion(likely, 'Add a flow with a `queue` trigger for it.')}`;
      report('unconsumed-queue', site.node, message, () => [changeTo(likely, site.node)]);
    }
  },
};
