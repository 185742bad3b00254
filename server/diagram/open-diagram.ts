import type { Diagram } from '../../language/graph/edit/editing.ts';
import { YamlDiagram } from '../../language/graph/edit/yaml-diagram.ts';
import type { View } from '../../language/graph/graph.ts';
import { syntaxErrorOf } from '../../language/graph/syntax-error.ts';
import type { Document } from '../workspace/document.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Picture, Subject } from './protocol.ts';

export interface OpenDiagram extends Pick<Picture, 'file' | 'views' | 'syntaxError'> {
  readonly diagram: Diagram;
  /** Those that it is drawn from. */
  readonly documents: readonly Document[];
}

export function openDiagram(workspace: Workspace, { uri, view: wanted }: Subject): OpenDiagram | undefined {
  const context = workspace.contextOf(uri);
  if (!context) return undefined;
  const { file, project } = context;
  const views: ('flow' | 'project')[] = file.kind === 'flow' ? ['flow', 'project'] : ['project'];
  const view = views.find((each: View) => each === wanted) ?? views[0]!;
  const files = view === 'flow' ? [file] : project.files.filter(({ kind }) => kind !== 'test');
  const documents = files.map(({ path }) => workspace.document(path)!);
  const errors = files.map((each) => syntaxErrorOf(each, each.document.problems));
  return {
    file: file.path,
    views,
    documents,
    syntaxError: errors.find(Boolean),
    diagram: new YamlDiagram(project, file, view),
  };
}
