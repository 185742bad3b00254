// The diagram's dealings with the text beside it.
import {
  Position,
  Range,
  Selection,
  TextEditorRevealType,
  Uri,
  ViewColumn,
  window,
  workspace,
  WorkspaceEdit,
} from 'vscode';
import type { Spot } from '../../language/graph/places.ts';
import type { VersionedEdit } from '../../server/diagram/protocol.ts';

export function spotOf(uri: Uri, { line, character }: Position): Spot {
  return { file: uri.toString(), line, column: character };
}

export const positionOf = ({ line, column }: Spot) => new Position(line, column);

export async function reveal(spot: Spot, open: boolean, diagramColumn: ViewColumn | undefined): Promise<void> {
  const shown = window.visibleTextEditors.find(({ document }) => document.uri.toString() === spot.file);
  const viewColumn = shown?.viewColumn ?? (diagramColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One);
  const editor = open ? await window.showTextDocument(Uri.parse(spot.file), { viewColumn }) : shown;
  if (!editor) return;
  editor.selection = new Selection(positionOf(spot), positionOf(spot));
  editor.revealRange(editor.selection, TextEditorRevealType.InCenterIfOutsideViewport);
}

/** Gives the new versions, or nothing if a document is no longer the text that its edits were worked out for. */
export async function applyVersioned(changes: readonly VersionedEdit[]): Promise<Record<string, number> | undefined> {
  const documents = await Promise.all(changes.map(({ file }) => workspace.openTextDocument(Uri.parse(file))));
  // VS Code sends the versions along, and refuses the edit if a text changes on the way.
  const edit = new WorkspaceEdit();
  for (const [index, { version, edits }] of changes.entries()) {
    const document = documents[index]!;
    if (version === null ? document.isDirty : document.version !== version) return undefined;
    for (const {
      range: { start, end },
      newText,
    } of edits) {
      edit.replace(document.uri, new Range(start.line, start.character, end.line, end.character), newText);
    }
  }
  if (!(await workspace.applyEdit(edit))) return undefined;
  return Object.fromEntries(documents.map(({ uri, version }) => [uri.toString(), version]));
}
