import { spanOf } from '../../flow/model.ts';
import { removeUnder } from '../fixes.ts';
import { consumedBy } from '../model/queues.ts';
import type { Rule } from '../rule.ts';

export const deadLetterLoop: Rule = {
  flow({ flow, file, ask, report }) {
    const consumer = flow.trigger?.queue;
    const { queue = '', deadLetter } = consumedBy(flow) ?? {};
    if (!consumer || deadLetter === undefined) return;
    const reached = new Set([deadLetter]);
    for (const each of reached) for (const next of ask('consumers', each)) reached.add(next.deadLetter ?? each);
    if (!reached.has(queue)) return;
    const way =
      deadLetter === queue
        ? 'This is the queue that the flow consumes'
        : 'The dead letters of that queue come back to this one';
    report(
      'dead-letter-loop',
      spanOf(consumer, 'deadLetter'),
      `${way}, so a failing message would go round for ever. Name another queue.`,
      () => [removeUnder('Use the default dead-letter queue', file, consumer.$node, 'deadLetter')],
    );
  },
};
