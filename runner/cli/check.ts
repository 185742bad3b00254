import { sourcesOf } from '../../language/enactor/project-estate.ts';
import { checkProject } from '../../language/rules/check.ts';
import { loadProjects } from '../host/load-project.ts';
import { jsonReport, sarifReport } from './check-data.ts';
import { textReport, type Checked } from './check-text.ts';

const formats = { text: textReport, json: jsonReport, sarif: sarifReport };

export interface CheckFlags {
  readonly env?: string;
  readonly format: keyof typeof formats;
}

/** Checks every project at a path. Gives the exit code. */
export function check(path: string, { env, format }: CheckFlags): number {
  const files = loadProjects(path, { environment: env }).flatMap((project): Checked[] => {
    const byPath = Map.groupBy(checkProject(project), ({ file }) => file);
    return sourcesOf(project).map((file) => ({ file, diagnostics: byPath.get(file.path) ?? [] }));
  });
  console.log(formats[format](files));
  return files.some(({ diagnostics }) => diagnostics.some(({ severity }) => severity === 'error')) ? 1 : 0;
}
