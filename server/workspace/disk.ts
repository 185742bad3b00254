import { readdirSync, readFileSync, statSync } from 'node:fs';
import { URI } from 'vscode-uri';
import { fileKindOf, isIgnoredFolder } from '../../language/project/membership.ts';

// Files come and go while the server reads them, so whatever cannot be read counts as absent.

/** Clients spell one file in several ways (`C:` or `c%3A`, `é` or `%C3%A9`). This is the one that the server uses. */
export function canonical(uri: string): string {
  return URI.parse(uri).toString().replace(/\/$/, '');
}

/** Whether a file is followed even while it is closed. */
export function isSource(uri: string): boolean {
  return fileKindOf(uri) !== undefined;
}

export const sourceGlob = '**/{millrace,*.flow,*.flowtest}.{yaml,yml}';

export function readText(uri: string): string | undefined {
  return onDisk(uri, (path) => new TextDecoder().decode(readFileSync(path)));
}

export function isFile(uri: string): boolean {
  return onDisk(uri, (path) => statSync(path, { throwIfNoEntry: false })?.isFile()) ?? false;
}

/** The source files under a folder, at any depth. Links to folders are not followed. */
export function sourcesUnder(folder: string): string[] {
  const entries = onDisk(folder, (path) => readdirSync(path, { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => {
    const isWanted = entry.isDirectory() ? !isIgnoredFolder(entry.name) : isSource(entry.name);
    if (!isWanted) return [];
    const uri = canonical(`${folder}/${encodeURIComponent(entry.name)}`);
    return entry.isDirectory() ? sourcesUnder(uri) : uri;
  });
}

function onDisk<T>(uri: string, read: (path: string) => T): T | undefined {
  if (!uri.startsWith('file://')) return undefined;
  try {
    return read(URI.parse(uri).fsPath);
  } catch {
    return undefined;
  }
}
