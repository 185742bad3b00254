import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';

/** One spelling for a file, whatever the links on the way to it, or the letter case that the editor gave its drive. */
export function canonicalPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}
