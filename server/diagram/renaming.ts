import { fieldsOf, spanOfField } from '../../language/enactor/diagram.ts';
import * as estateNames from '../../language/enactor/names.ts';
import { isXmlPath } from '../../language/enactor/recognise.ts';
import type { Action, Change, Target } from '../../language/graph/edit/editing.ts';
import { nodeAt } from '../../language/source/yaml-path.ts';
import { entryOf } from '../../language/source/yaml-tree.ts';
import { estateContextOf } from '../enactor/context.ts';
import { isDeclaration, kindOfRole, mentionAt } from '../symbols/mentions.ts';
import { tiedMentions } from '../symbols/occurrences.ts';
import { renameEdits } from '../symbols/rename-edits.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Changing a name in a form changes its uses too, as Rename Symbol does. Any other action gives nothing. */
export function renaming(workspace: Workspace, action: Action): Change | undefined {
  if (action.kind !== 'rename' && (action.kind !== 'set' || action.text === '')) return undefined;
  const context = workspace.contextOf(action.file);
  if (!context || isXmlPath(action.file))
    return action.kind === 'set' ? renamingInEstate(workspace, action, action.text.trim()) : undefined;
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

function renamingInEstate(workspace: Workspace, { file, path }: Target, name: string): Change | undefined {
  const context = estateContextOf(workspace, file);
  const [rank, tag = '', nth = 0] = path as [number, string?, number?];
  const item = context?.file?.kind === 'diagram' ? context.file.items[rank] : undefined;
  const field = item && fieldsOf(item, tag)[nth];
  if (!context || !field) return undefined;
  const mention = estateNames.mentionAt(context.project, file, spanOfField(field).start);
  if (!mention?.isDeclaration || estateNames.referencesTo(context.project, mention).length === 1) return undefined;
  return { file, edits: estateNames.renameEdits(context.project, mention, name), select: [rank] };
}
