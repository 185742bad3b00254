import { Position, Range, Uri, window, workspace, WorkspaceEdit, type DebugSession } from 'vscode';
import type { EntryKey, FileEdit } from '../../runner/debug/protocol.ts';
import { ask } from '../debug/sessions.ts';

export async function saveAsTest(session: DebugSession, key: EntryKey): Promise<void> {
  // The adapter works out its edits from the files on disk.
  const unsaved = () =>
    workspace.textDocuments.filter(
      ({ languageId, isDirty, isUntitled }) => languageId === 'millrace' && isDirty && !isUntitled,
    );
  await Promise.all(unsaved().map((document) => document.save()));
  const { edits, title } = await ask(session, 'millrace/runAsTest', key);
  if (unsaved().length > 0) throw new Error('Save your changes first.');

  const last = edits.at(-1)!;
  const testFile = Uri.file(last.file);
  const edit = new WorkspaceEdit();
  edit.createFile(testFile, { ignoreIfExists: true });
  for (const each of edits) edit.replace(Uri.file(each.file), rangeOf(each), each.text);
  if (!(await workspace.applyEdit(edit))) throw new Error(`The test could not be added to ${last.file}.`);
  await Promise.all(unsaved().map((document) => document.save()));

  const { start } = rangeOf(last);
  await window.showTextDocument(testFile, { selection: new Range(start, start), preview: false });
  window.setStatusBarMessage(`Saved the test "${title}"`, 5000);
}

function rangeOf({ start, end }: FileEdit): Range {
  return new Range(new Position(start.line - 1, start.column - 1), new Position(end.line - 1, end.column - 1));
}
