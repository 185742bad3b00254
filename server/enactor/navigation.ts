import {
  DocumentHighlightKind,
  type ReferenceParams,
  type RenameParams,
  type TextDocumentPositionParams as At,
} from 'vscode-languageserver/node';
import { referencesTo, renameEdits, type Mention } from '../../language/enactor/names.ts';
import type { Server } from '../feature.ts';
import { orRefusal, workspaceEdit } from '../workspace/edits.ts';
import { atEstateName } from './context.ts';

/** Each of these puts the answer for a diagram's names in front of a feature's own handler. */
export function estateNavigation(server: Server) {
  const { workspace } = server;
  const locationOf = (mention: Mention) => workspace.document(mention.file.path)!.locationOf(mention);
  const before =
    <Params extends At, Result>(answer: Parameters<typeof atEstateName<Params, Result, never>>[1]) =>
    <Other>(otherwise: (params: Params) => Other) =>
      atEstateName(workspace, answer, otherwise);
  return {
    definition: before((mention, { project }) =>
      referencesTo(project, mention)
        .filter(({ isDeclaration }) => isDeclaration)
        .map(locationOf),
    ),
    references: before((mention, { project }, { context }: ReferenceParams) =>
      referencesTo(project, mention)
        .filter(({ isDeclaration }) => context.includeDeclaration || !isDeclaration)
        .map(locationOf),
    ),
    highlights: before((mention, { project, document }) =>
      referencesTo(project, mention)
        .filter(({ file }) => file.path === document.path)
        .map((each) => ({
          range: document.rangeOf(each),
          kind: each.isDeclaration ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
        })),
    ),
    prepareRename: before((mention, { document }) => document.rangeOf(mention)),
    rename: before((mention, { project }, { newName }: RenameParams) =>
      orRefusal(() => workspaceEdit(server, renameEdits(project, mention, newName.trim()))),
    ),
  };
}
