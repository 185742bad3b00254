import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { limits } from '../../language/limits.ts';
import { SetupError } from '../engine/failure.ts';
import { dataFolderPath, makeDataFolder } from '../host/data-folder.ts';
import type { BuildRecord } from './record.ts';

const format = 1;

const historyFile = (projectFolder: string) => join(dataFolderPath(projectFolder, undefined), 'builds.json');

/** The latest first. */
export function pastBuilds(projectFolder: string): BuildRecord[] {
  const file = historyFile(projectFolder);
  if (!existsSync(file)) return [];
  const stored = JSON.parse(readFileSync(file, 'utf8')) as { format: number; builds: BuildRecord[] };
  if (stored.format !== format) throw new SetupError(`${file} was written by a later Millrace. Upgrade, or delete it.`);
  return stored.builds;
}

export function rememberBuild(projectFolder: string, record: BuildRecord): void {
  const builds = [record, ...pastBuilds(projectFolder)].slice(0, limits.buildHistory.value);
  const file = historyFile(projectFolder);
  makeDataFolder(dataFolderPath(projectFolder, undefined));
  writeFileSync(`${file}.new`, JSON.stringify({ format, builds }));
  renameSync(`${file}.new`, file);
}
