import { cronError, timeZoneError } from '../../flow/cron.ts';
import { spanOf } from '../../flow/model.ts';
import type { Rule } from '../rule.ts';

export const invalidCron: Rule = {
  flow({ flow, report }) {
    const queue = flow.trigger?.queue;
    const fault = typeof queue?.poll === 'string' && !queue.poll.includes('${') && cronError(queue.poll);
    if (fault)
      report('invalid-cron', spanOf(queue, 'poll'), `\`poll\` takes a duration such as 30s, or cron. ${fault}`);
    const schedule = flow.trigger?.schedule;
    if (!schedule) return;
    for (const [field, errorOf] of [
      ['cron', cronError],
      ['timeZone', timeZoneError],
    ] as const) {
      const written = schedule[field];
      const message = written === undefined || written.includes('${') ? undefined : errorOf(written);
      if (message) report('invalid-cron', spanOf(schedule, field), message);
    }
  },
};
