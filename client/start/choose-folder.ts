import { join } from 'node:path';
import { window, workspace } from 'vscode';

/** Asks where a new project goes. */
export async function chooseFolder(title: string): Promise<string | undefined> {
  const places = (workspace.workspaceFolders ?? []).flatMap(({ name, uri: { fsPath } }) => [
    { label: `$(folder-opened) In ${name}`, description: fsPath, path: fsPath, isNew: false },
    { label: `$(new-folder) In a new folder in ${name}…`, path: fsPath, isNew: true },
  ]);
  const elsewhere = { label: '$(folder) Somewhere else…', path: undefined, isNew: true };
  const place =
    places.length > 0
      ? await window.showQuickPick([...places, elsewhere], { title, placeHolder: 'Where? No file is overwritten' })
      : elsewhere;
  if (!place?.isNew) return place?.path;
  const dialog = { title: 'The folder to make the project in', canSelectFiles: false, canSelectFolders: true };
  const parent = place.path ?? (await window.showOpenDialog(dialog))?.[0]?.fsPath;
  if (!parent) return undefined;
  const name = await window.showInputBox({
    title,
    prompt: `The name of the new folder in ${parent}`,
    value: 'my-flows',
    validateInput: (text) =>
      /^[\s.]*$|[\\/:*?"<>|]/.test(text) ? 'Give a name without \\ / : * ? " < > |' : undefined,
  });
  return name && join(parent, name.trim());
}
