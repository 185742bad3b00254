import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { atExit } from './at-exit.ts';

/** Contents by relative path. */
export type Files = Record<string, string | Uint8Array>;

/** A new folder holding these files. It is removed when the process ends. */
export function temporaryFolder(files: Files = {}): string {
  const folder = realpathSync.native(mkdtempSync(path.join(tmpdir(), 'millrace-')));
  atExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files): void {
  for (const [name, contents] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, contents);
  }
}
