import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export function readIfPresent(file: string): string | undefined {
  return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
}

/** Leaves an unchanged file alone, so that nothing built from it turns stale. Says whether it wrote. */
export function writeIfChanged(file: string, text: string): boolean {
  if (readIfPresent(file) === text) return false;
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
  return true;
}
