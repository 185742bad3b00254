import { cpSync } from 'node:fs';
import path from 'node:path';
import { root } from '../../scripts/paths.ts';
import { temporaryFolder } from './temporary.ts';

/** A temporary copy of examples/NAME, without the data of earlier runs. */
export function copyOfExample(name: string): string {
  const folder = temporaryFolder();
  const filter = (file: string) => path.basename(file) !== '.millrace';
  cpSync(path.join(root, 'examples', name), folder, { recursive: true, filter });
  return folder;
}
