import { messageOf } from '../engine/failure.ts';
import { findingLine } from './finding.ts';
import type { Runner } from './runner.ts';
import { BlockedError } from './verdict.ts';

/** Logs the warnings of the version that is running, and the errors that the user has proceeded past. */
export function reportFindings({ verdict, runtime }: Runner): void {
  for (const each of verdict.diagnostics) runtime.log(each.severity === 'error' ? 'error' : 'warn', findingLine(each));
}

/** Reloads, and says in the log how it went. Gives the listeners' URLs, or nothing if the last good version stays. */
export async function reloadAndReport(runner: Runner): Promise<string[] | undefined> {
  const { log } = runner.runtime;
  try {
    const urls = await runner.reload();
    log('info', ['Reloaded.', ...urls].join(' '));
    return urls;
  } catch (error) {
    if (error instanceof BlockedError) for (const each of error.verdict.errors) log('error', findingLine(each));
    log('error', `Not reloaded, so the last good version is still running. ${messageOf(error)}`);
    return undefined;
  }
}
