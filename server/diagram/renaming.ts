import type { Action, Change } from '../../language/graph/edit/editing.ts';
import { nodeAt } from '../../language/source/yaml-path.ts';
import { entryOf } from '../../language/source/yaml-tree.ts';
import { isDeclaration, kindOfRole, mentionAt } from '../symbols/mentions.ts';
import { tiedMentions } from '../symbols/occurrences.ts';
import { renameEdits } from '../symbols/rename-edits.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Changing a name in a form changes its uses too, as Rename Symbol does. Any other action gives nothing. */
export function renaming(workspace: Workspace, action: Action): Change | undefined {
  if (action.kind !== 'rename' && (action.kind !== 'set' || action.text === '')) return undefined;
  const context = workspace.contextOf(action.file);
  if (!context) return undefined;
  const { file, project } = context;
  const { path } = action;
  const entry = entryOf(nodeAt(file.document.root, path.slice(0, -1)), String(path.at(-1)));
  const node = action.kind === 'rename' ? entry?.key : entry?.value;
  const mention = node && mentionAt(file, node.start + 1);
  if (!mention || mention.node !== node || !isDeclaration(mention)) return undefined;
  // A param that nothing reads yet is most likely new, and should be read from where its new name says.
  if (kindOfRole(mention.role) === 'param' && tiedMentions(mention, project).length === 1) return undefined;
  const name = action.kind === 'rename' ? action.name : action.text;
  return {
    file: file.path,
    edits: renameEdits(mention, name, project),
    select: path.length === 2 ? path.with(-1, name) : undefined,
  };
}
