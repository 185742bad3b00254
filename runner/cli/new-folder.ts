import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { listed } from '../../language/rules/nearest.ts';
import { SetupError } from '../engine/failure.ts';

/** A new repository often has these already, and the project works without ours. */
const optional = new Set(['README.md', '.gitignore']);

/** Writes a new project, with a .gitignore, and gives the names written. If a file is in the way, it writes none. */
export function writeProject(folder: string, given: ReadonlyMap<string, string>): string[] {
  const contents = new Map(given).set('.gitignore', '.env\n.millrace/\n/build/\n');
  const has = (name: string) => lstatSync(join(folder, name), { throwIfNoEntry: false }) !== undefined;
  const inTheWay = [...contents.keys(), 'millrace.yml'].filter((name) => has(name) && !optional.has(name));
  if (inTheWay.length > 0)
    throw new SetupError(`${folder} already has ${listed(inTheWay, 'and')}. Nothing was written. Name another folder.`);

  mkdirSync(folder, { recursive: true });
  const files = [...contents.keys()].filter((name) => !has(name));
  for (const name of files)
    writeFileSync(join(folder, name), contents.get(name)!, { flag: 'wx', mode: name === '.env' ? 0o600 : 0o666 });
  return files;
}

export function nextSteps(given: string, ...commands: string[]): string[] {
  const steps = [...(resolve(given) === resolve() ? [] : [`cd "${given}"`]), ...commands];
  return ['Next:', ...steps.map((step) => `  ${step}`)];
}
