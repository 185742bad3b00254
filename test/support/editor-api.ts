// For the tests in test/e2e/suite/, which run inside VS Code.
import * as vscode from 'vscode';

export function workspaceFile(name: string): vscode.Uri {
  return vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name);
}

/** Shows a file of the workspace. Given text, it writes the file first. */
export async function showFile(name: string, text?: string): Promise<vscode.TextEditor> {
  if (text !== undefined) await vscode.workspace.fs.writeFile(workspaceFile(name), Buffer.from(text));
  return vscode.window.showTextDocument(workspaceFile(name));
}

/** The first truthy answer of `probe`, which is asked now and after each event. */
export function when<Answer>(event: vscode.Event<unknown>, probe: () => Answer): Promise<Answer> {
  return new Promise((resolve) => {
    const listener = event(ask);
    function ask() {
      const answer = probe();
      if (!answer) return;
      listener.dispose();
      resolve(answer);
    }
    ask();
  });
}
