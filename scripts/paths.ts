import { globSync } from 'node:fs';
import path from 'node:path';
import { root } from './setup/system.js';

export { root };

export const dist = path.join(root, 'dist');

/** The checkout's files that match, relative to its root, sorted, and with `/` on every system. */
export function findFiles(...patterns: string[]): string[] {
  return globSync(patterns, { cwd: root })
    .map((file) => file.replaceAll(path.sep, '/'))
    .sort();
}
