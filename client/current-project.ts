import { window, workspace, type WorkspaceFolder } from 'vscode';
import { activePicture } from './diagram/active-picture.ts';
import { looksLikeDiagram } from './enactor/diagram-document.ts';

/** A path that names the project that the user is working in: the open Millrace file or diagram, else the workspace's folder. */
export function currentProjectPath(
  folder: WorkspaceFolder | undefined = workspace.workspaceFolders?.[0],
): string | undefined {
  const documents = [window.activeTextEditor, ...window.visibleTextEditors].map((editor) => editor?.document);
  const open = documents.find(
    (document) => document && (document.languageId === 'millrace' ? !document.isUntitled : looksLikeDiagram(document)),
  );
  const path = (activePicture() ?? (open ?? folder)?.uri)?.fsPath;
  if (path === undefined) void window.showInformationMessage('Open a flow file, and save it, first.');
  return path;
}
