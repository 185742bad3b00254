import { resolve } from 'node:path';
import { isXmlPath } from '../../language/enactor/recognise.ts';
import { palettes } from '../../language/graph/draw/style.ts';
import { toSvg } from '../../language/graph/draw/svg.ts';
import { enactorView } from '../../language/graph/enactor/enactor-view.ts';
import { flowView } from '../../language/graph/flow/flow-view.ts';
import type { Graph } from '../../language/graph/graph.ts';
import { projectView } from '../../language/graph/project-view.ts';
import { syntaxErrorIn, type Parsed } from '../../language/graph/syntax-error.ts';
import { SetupError } from '../engine/failure.ts';
import { loadProject } from '../host/load-project.ts';
import { UsageError } from '../host/usage-error.ts';

export interface SvgFlags {
  readonly env?: string;
  readonly flow?: string;
  readonly project?: boolean;
  readonly theme: keyof typeof palettes;
}

/** A flow file gives its flows, an Enactor diagram its connections, and a folder or millrace.yaml the whole project. */
export async function exportSvg(path: string, flags: SvgFlags): Promise<number> {
  process.stdout.write(toSvg(await graphOf(path, flags), palettes[flags.theme]));
  return 0;
}

function graphOf(path: string, { env: environment, flow, project: isWhole }: SvgFlags): Graph | Promise<Graph> {
  const project = loadProject(path, { environment });
  const { estate } = project;
  const files = project.files.filter(({ kind }) => kind !== 'test');
  const named = files.find((file) => file.kind === 'flow' && file.path === resolve(path));
  if (flow === undefined && !isWhole && named) return drawn([named], () => flowView(named));
  if (flow === undefined && !isWhole && estate && (isXmlPath(path) || project.flows.size === 0)) {
    return drawn(estate.diagrams, () => enactorView(estate));
  }
  return drawn(files, () => {
    if (flow === undefined) return projectView(project);
    const file = files.find((each) => each === project.flows.get(flow)?.$file);
    if (!file) throw new UsageError(`There is no flow named ${flow}.`);
    return flowView(file, { only: flow });
  });
}

/** A picture of a file that does not parse would be a guess. */
function drawn<T>(files: readonly Parsed[], draw: () => T): T {
  const error = syntaxErrorIn(files);
  if (error) throw new SetupError(`${error.file}:${error.line + 1}:${error.column + 1}: ${error.message}`);
  return draw();
}
