import { Cron } from 'croner';

/** Why the pattern can never run, as a sentence; nothing if it is fine. */
export function cronError(pattern: string, timeZone?: string): string | undefined {
  const fields = pattern.match(/\S+/g)?.length ?? 0;
  if ((fields < 5 || fields > 7) && !pattern.trim().startsWith('@'))
    return `A cron pattern has 5 to 7 fields, [second] minute hour day month weekday [year], but this has ${fields}.`;
  try {
    if (nextRuns(pattern, 'UTC', 0, 1).length === 0) return 'No date matches this cron pattern, so it would never run.';
  } catch (error) {
    const cause = (error as Error).message.replace(/^Cron\w*: (?:Syntax error, )?/, '').replace(/\.$/, '');
    return `This cron pattern cannot be read: ${cause}.`;
  }
  return timeZone === undefined ? undefined : timeZoneError(timeZone);
}

export function timeZoneError(timeZone: string): string | undefined {
  try {
    Intl.DateTimeFormat('en', { timeZone });
    return undefined;
  } catch {
    return `"${timeZone}" is not a time zone. Write a name such as Europe/London or UTC.`;
  }
}

/** Gives the first run after an instant, or nothing once there are no more. Instants are milliseconds since 1970. */
export function cronSchedule(pattern: string, timeZone: string | undefined): (after: number) => number | undefined {
  // With no function to call, a Cron starts no timer.
  const cron = new Cron(pattern.trim(), { sloppyRanges: true, ...(timeZone !== undefined && { timezone: timeZone }) });
  return (after) => cron.nextRun(new Date(after))?.getTime();
}

/** Up to `count` runs after an instant. The time zone defaults to the machine's. */
export function nextRuns(pattern: string, timeZone: string | undefined, after: number, count: number): number[] {
  const next = cronSchedule(pattern, timeZone);
  const runs: number[] = [];
  for (let run = next(after); run !== undefined && runs.length < count; run = next(run)) runs.push(run);
  return runs;
}
