import { lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { listed } from '../../language/rules/nearest.ts';
import { toYaml } from '../../language/source/yaml-write.ts';
import { SetupError } from '../engine/failure.ts';
import { filesIn } from '../host/folders.ts';
import { templates, type NewProject } from './init-templates.ts';

export interface InitFlags {
  readonly template: keyof typeof templates;
  readonly list?: boolean;
  readonly json?: boolean;
}

/** A new repository often has these already, and the project works without ours. */
const optional = new Set(['README.md', '.gitignore']);

export function init(given: string, { template, list, json }: InitFlags): void {
  if (list) return listTemplates(json);
  const folder = resolve(given);
  const contents = contentsOf(templates[template].example, basename(folder));
  const has = (name: string) => lstatSync(join(folder, name), { throwIfNoEntry: false }) !== undefined;
  const inTheWay = [...contents.keys(), 'millrace.yml'].filter((name) => has(name) && !optional.has(name));
  if (inTheWay.length > 0)
    throw new SetupError(`${folder} already has ${listed(inTheWay, 'and')}. Nothing was written. Name another folder.`);

  mkdirSync(folder, { recursive: true });
  const files = [...contents.keys()].filter((name) => !has(name));
  for (const name of files) writeFileSync(join(folder, name), contents.get(name)!, { flag: 'wx' });
  const steps = [...(folder === resolve() ? [] : [`cd "${given}"`]), 'millrace test', 'millrace run'];
  const lines = [`Wrote ${listed(files, 'and')} in ${folder}.`, '', 'Next:', ...steps.map((step) => `  ${step}`)];
  console.log(json ? JSON.stringify({ folder, files } satisfies NewProject) : lines.join('\n'));
}

function contentsOf(example: string, projectName: string): Map<string, string> {
  // In both packages, examples/ lies beside the folder of this bundle.
  const source = fileURLToPath(new URL(`../examples/${example}`, import.meta.url));
  const contents = new Map(filesIn(source).map((path) => [basename(path), readFileSync(path, 'utf8')]));
  const name = toYaml({ name: projectName.replace(/[^\p{L}\p{M}\p{N} ._-]/gu, '') || example }).trimEnd();
  contents.set('millrace.yaml', contents.get('millrace.yaml')!.replace(/^name: .*/m, name));
  return contents.set('.gitignore', '.env\n.millrace/\n/build/\n');
}

function listTemplates(json = false): void {
  const all = Object.entries(templates).map(([name, { title, description }]) => ({ name, title, description }));
  const lines = all.map(({ name, title, description }) => `${name.padEnd(9)}${title}. ${description}`);
  console.log(json ? JSON.stringify(all) : lines.join('\n'));
}
