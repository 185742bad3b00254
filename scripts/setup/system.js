import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';

export const root = path.resolve(import.meta.dirname, '../..');

/** Where programs from conda-forge and the benchmark's peers are kept, out of git. */
export const tools = path.join(root, '.tools');

/**
 * @param {string} name
 * @returns {string | undefined}
 */
export function findProgram(name) {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return folders.map((folder) => path.join(folder, file)).find(existsSync);
}

/**
 * Runs an installer. Its output is shown only if it fails.
 * @param {string} command
 * @param {readonly string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function install(command, args, options) {
  const { status, error, stdout, stderr } = spawnSync(command, args, { cwd: root, maxBuffer: Infinity, ...options });
  if (status !== 0) throw new SetUpError(`"${command} ${args.join(' ')}" failed.\n${error ?? `${stdout}${stderr}`}`);
}

/** Something that the user must put right, so a stack trace would not help. */
export class SetUpError extends Error {}

export function explainSetUpErrors() {
  process.once('uncaughtException', (error) => {
    console.error(error instanceof SetUpError ? error.message : error);
    process.exit(1);
  });
}
