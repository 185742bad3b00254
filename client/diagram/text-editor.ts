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

/** Gives the document's new version, or nothing if it is no longer the text that the edits were worked out for. */
export async function applyVersioned({ file, version, edits }: VersionedEdit): Promise<number | undefined> {
  const document = await workspace.openTextDocument(Uri.parse(file));
  if (version === null ? document.isDirty : document.version !== version) return undefined;
  // VS Code sends the version along, and refuses the edit if the text changes on the way.
  const edit = new WorkspaceEdit();
  for (const {
    range: { start, end },
    newText,
  } of edits) {
    edit.replace(document.uri, new Range(start.line, start.character, end.line, end.character), newText);
  }
  return (await workspace.applyEdit(edit)) ? document.version : undefined;
}
