import cronstrue from 'cronstrue';
import { cronError, nextRuns } from '../../language/flow/cron.ts';
import { paragraphs } from '../symbols/describe.ts';

const runsShown = 5;

/** What a pattern means and when it next runs, or nothing if it is not a pattern. */
export function describeCron(pattern: string, timeZone: string | undefined): string | undefined {
  if (cronError(pattern, timeZone)) return undefined;
  const meaning = cronstrue.toString(pattern.trim(), { use24HourTimeFormat: true, throwExceptionOnParseError: false });
  const format = new Intl.DateTimeFormat('en-GB', { dateStyle: 'full', timeStyle: 'medium', timeZone });
  const runs = nextRuns(pattern, timeZone, Date.now(), runsShown).map((run) => `- ${format.format(run)}`);
  const zone = format.resolvedOptions().timeZone;
  return paragraphs(
    !meaning.startsWith('An error') && `**${meaning}**`,
    runs.length > 0 ? `Next runs, in ${zone}:\n${runs.join('\n')}` : 'It will not run again.',
  );
}
