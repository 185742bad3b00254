import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { dist, root } from '../../scripts/paths.ts';

let isBuilt = false;

/** The path of a file in dist/, which is first brought up to date, once in each process. */
export function builtFile(name: string): string {
  if (!isBuilt) execFileSync(process.execPath, [path.join(root, 'scripts/build.ts')], { stdio: 'pipe' });
  isBuilt = true;
  return path.join(dist, name);
}
