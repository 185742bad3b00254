import { readdirSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import { isIgnoredFolder } from '../../language/project/membership.ts';

/** A folder and those under it that may hold a project's files. */
export function foldersUnder(folder: string): string[] {
  const inner = entriesOf(folder).filter((entry) => entry.isDirectory() && !isIgnoredFolder(entry.name));
  return [folder, ...inner.flatMap((entry) => foldersUnder(join(folder, entry.name)))];
}

/** Hidden files are left out: editors and macOS keep companions such as .#orders.flow.yaml and ._orders.flow.yaml. */
export function filesIn(folder: string): string[] {
  const files = entriesOf(folder).filter((entry) => !entry.isDirectory() && !entry.name.startsWith('.'));
  return files.map((entry) => join(folder, entry.name));
}

function entriesOf(folder: string): Dirent[] {
  return readdirSync(folder, { withFileTypes: true }).toSorted((a, b) => (a.name < b.name ? -1 : 1));
}
