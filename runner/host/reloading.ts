import type { Diagnostic } from '../../language/diagnostic.ts';
import type { Project } from '../../language/project/project.ts';
import { messageOf } from '../engine/failure.ts';
import { placeOf } from '../engine/place.ts';
import type { Runner } from './runner.ts';
import { BlockedError } from './verdict.ts';

/** A diagnostic on one line, for a log. */
export function diagnosticLine({ files }: Project, diagnostic: Diagnostic): string {
  const file = files.find(({ path }) => path === diagnostic.file);
  return `${file ? placeOf(file, diagnostic) : diagnostic.file}: ${diagnostic.message} (${diagnostic.code})`;
}

/** Reloads, and says in the log how it went. Gives the listeners' URLs, or nothing if the last good version stays. */
export async function reloadAndReport(runner: Runner): Promise<string[] | undefined> {
  const { log } = runner.runtime;
  try {
    const urls = await runner.reload();
    log('info', ['Reloaded.', ...urls].join(' '));
    return urls;
  } catch (error) {
    if (error instanceof BlockedError)
      for (const each of error.verdict.errors) log('error', diagnosticLine(error.verdict.project, each));
    log('error', `Not reloaded, so the last good version is still running. ${messageOf(error)}`);
    return undefined;
  }
}
