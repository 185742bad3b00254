import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { listed } from '../../language/rules/nearest.ts';
import { toYaml } from '../../language/source/yaml-write.ts';
import { filesIn } from '../host/folders.ts';
import { templates, type NewProject } from './init-templates.ts';
import { nextSteps, writeProject } from './new-folder.ts';

export interface InitFlags {
  readonly template: keyof typeof templates;
  readonly list?: boolean;
  readonly json?: boolean;
}

export function init(given: string, { template, list, json }: InitFlags): void {
  if (list) return listTemplates(json);
  const folder = resolve(given);
  const files = writeProject(folder, contentsOf(templates[template].example, basename(folder)));
  const lines = [
    `Wrote ${listed(files, 'and')} in ${folder}.`,
    '',
    ...nextSteps(given, 'millrace test', 'millrace run'),
  ];
  console.log(json ? JSON.stringify({ folder, files } satisfies NewProject) : lines.join('\n'));
}

function contentsOf(example: string, projectName: string): Map<string, string> {
  // In both packages, examples/ lies beside the folder of this bundle.
  const source = fileURLToPath(new URL(`../examples/${example}`, import.meta.url));
  const contents = new Map(filesIn(source).map((path) => [basename(path), readFileSync(path, 'utf8')]));
  const name = toYaml({ name: projectName.replace(/[^\p{L}\p{M}\p{N} ._-]/gu, '') || example }).trimEnd();
  return contents.set('millrace.yaml', contents.get('millrace.yaml')!.replace(/^name: .*/m, name));
}

function listTemplates(json = false): void {
  const all = Object.entries(templates).map(([name, { title, description }]) => ({ name, title, description }));
  const lines = all.map(({ name, title, description }) => `${name.padEnd(9)}${title}. ${description}`);
  console.log(json ? JSON.stringify(all) : lines.join('\n'));
}
