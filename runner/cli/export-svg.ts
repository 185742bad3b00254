import { resolve } from 'node:path';
import { palettes } from '../../language/graph/draw/style.ts';
import { toSvg } from '../../language/graph/draw/svg.ts';
import { flowView } from '../../language/graph/flow/flow-view.ts';
import type { Graph } from '../../language/graph/graph.ts';
import { projectView } from '../../language/graph/project-view.ts';
import { syntaxErrorOf } from '../../language/graph/syntax-error.ts';
import type { ParsedFile } from '../../language/project/parsed-file.ts';
import { SetupError } from '../engine/failure.ts';
import { loadProject } from '../host/load-project.ts';
import { UsageError } from '../host/usage-error.ts';

export interface SvgFlags {
  readonly env?: string;
  readonly flow?: string;
  readonly project?: boolean;
  readonly theme: keyof typeof palettes;
}

/** A flow file gives its flows, and a folder or millrace.yaml the whole project. */
export async function exportSvg(path: string, flags: SvgFlags): Promise<number> {
  process.stdout.write(toSvg(await graphOf(path, flags), palettes[flags.theme]));
  return 0;
}

function graphOf(path: string, flags: SvgFlags): Graph | Promise<Graph> {
  const project = loadProject(path, { environment: flags.env });
  const named = project.files.find((file) => file.kind === 'flow' && file.path === resolve(path));
  if (named && !flags.project && flags.flow === undefined) return flowView(readable(named));
  const files = project.files.filter(({ kind }) => kind !== 'test').map(readable);
  if (flags.flow === undefined) return projectView(project);
  const file = files.find((each) => each === project.flows.get(flags.flow!)?.$file);
  if (!file) throw new UsageError(`There is no flow named ${flags.flow}.`);
  return flowView(file, { only: flags.flow });
}

/** A picture of a file that does not parse would be a guess. */
function readable(file: ParsedFile): ParsedFile {
  const error = syntaxErrorOf(file, file.document.problems);
  if (error) throw new SetupError(`${error.file}:${error.line + 1}:${error.column + 1}: ${error.message}`);
  return file;
}
