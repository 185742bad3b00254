import { basename } from 'node:path';
import { describeApi } from '../../language/openapi/export.ts';
import { toYaml } from '../../language/source/yaml-write.ts';
import { findingLine } from '../host/finding.ts';
import { loadProject } from '../host/load-project.ts';
import { judge } from '../host/verdict.ts';

export interface OpenApiFlags {
  readonly env?: string;
  readonly format: 'json' | 'yaml';
}

export function exportOpenApi(path: string, { env, format }: OpenApiFlags): number {
  const project = loadProject(path, { environment: env });
  // A step that is still to be imported changes nothing that a caller sees.
  const errors = judge(project).errors.filter(({ code }) => code !== 'not-imported');
  for (const error of errors) console.error(findingLine(error));
  if (errors.length > 0) return 1;
  const { document, leftOut } = describeApi(project, project.settings?.name ?? basename(project.folder));
  process.stdout.write(format === 'json' ? `${JSON.stringify(document, null, 2)}\n` : toYaml(document));
  for (const reason of leftOut) console.error(`Left out ${reason}`);
  return 0;
}
