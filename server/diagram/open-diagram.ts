import type { Diagram } from '../../language/graph/edit/editing.ts';
import { YamlDiagram } from '../../language/graph/edit/yaml-diagram.ts';
import { EnactorDiagram } from '../../language/graph/enactor/enactor-diagram.ts';
import type { View } from '../../language/graph/graph.ts';
import { syntaxErrorIn } from '../../language/graph/syntax-error.ts';
import { estateContextOf } from '../enactor/context.ts';
import type { Document } from '../workspace/document.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Picture, Subject } from './protocol.ts';

export interface OpenDiagram extends Pick<Picture, 'file' | 'views' | 'syntaxError'> {
  readonly diagram: Diagram;
  /** Those that it is drawn from. */
  readonly documents: readonly Document[];
}

export function openDiagram(workspace: Workspace, { uri, view: wanted }: Subject): OpenDiagram | undefined {
  const xml = estateContextOf(workspace, uri);
  const yaml = xml?.file ? undefined : workspace.contextOf(uri);
  const { project, document } = yaml ?? xml ?? {};
  if (!project || !document) return undefined;
  const own = yaml?.file ?? project.files[0];
  const views = (yaml ? (['flow', 'project', 'enactor'] as const) : (['enactor', 'project'] as const)).filter(
    (view) => ({ flow: own?.kind === 'flow', project: own, enactor: xml })[view],
  );
  const view: View = views.find((each) => each === wanted) ?? views[0]!;

  const diagrams = xml?.estate.diagrams ?? [];
  const sources = { flow: [own!], project: project.files.filter(({ kind }) => kind !== 'test'), enactor: diagrams }[
    view
  ];
  return {
    file: document.path,
    views,
    documents: sources.map(({ path }) => workspace.document(path)!),
    syntaxError: syntaxErrorIn(sources),
    diagram:
      view === 'enactor'
        ? new EnactorDiagram(xml!.estate, diagrams.find((each) => each === xml!.file) ?? diagrams[0]!)
        : new YamlDiagram(project, own!, view),
  };
}
