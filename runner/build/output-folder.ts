import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { SetupError } from '../engine/failure.ts';
import type { BuildContents } from './contents.ts';

const manifestName = 'millrace-build.json';
const settingsName = 'appSettings.yml';

interface Manifest {
  readonly files: readonly string[];
  /** Of appSettings.yml as it was written, which tells whether it has been edited since. */
  readonly settingsHash: string;
}

/** Replaces only what an earlier build wrote there: its data folder, `.env` and an edited appSettings.yml stay. */
export function writeBuild(folder: string, { files, notes }: BuildContents): void {
  const earlier = earlierBuild(folder);
  const settingsFile = join(folder, settingsName);
  const keepsSettings = existsSync(settingsFile) && hashOf(readFileSync(settingsFile)) !== earlier?.settingsHash;
  if (keepsSettings) notes.push(`${settingsName} has been edited since the last build, and was kept.`);
  const isReplaced = (name: string) =>
    !(keepsSettings && name === settingsName) && !relative(folder, join(folder, name)).startsWith('..');

  for (const name of earlier?.files.filter(isReplaced) ?? []) rmSync(join(folder, name), { force: true });
  const manifest: Manifest = { files: [...files.keys()], settingsHash: hashOf(files.get(settingsName) ?? '') };
  for (const [name, data] of [[manifestName, JSON.stringify(manifest, null, 2)] as const, ...files]) {
    if (!isReplaced(name)) continue;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), data);
  }
}

function earlierBuild(folder: string): Manifest | undefined {
  const manifest = join(folder, manifestName);
  if (existsSync(manifest)) return JSON.parse(readFileSync(manifest, 'utf8')) as Manifest;
  if (!existsSync(folder) || readdirSync(folder).length === 0) return undefined;
  throw new SetupError(`${folder} holds files that no build wrote. Empty it, or pick another folder with --out.`);
}

function hashOf(data: string | Buffer): string {
  return createHash('sha256').update(data).digest('hex');
}
