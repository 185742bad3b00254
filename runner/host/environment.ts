import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { readText } from './load-project.ts';

/** The `env` of a project's flows: its `.env`, under the variables of the process. */
export function readEnvironment(projectFolder: string): Record<string, string | undefined> {
  const file = join(projectFolder, '.env');
  return { ...(existsSync(file) && parseEnv(readText(file))), ...process.env };
}
