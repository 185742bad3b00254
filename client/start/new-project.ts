import { join } from 'node:path';
import { commands, Uri, window, workspace, type ExtensionContext } from 'vscode';
import type { NewProject, Template } from '../../runner/cli/init-templates.ts';
import { cliJson } from '../run-cli.ts';

const title = 'New Millrace Project';
/** Opening a folder starts the extension afresh, so this carries the new project across. */
const pendingKey = 'millrace.newProject';

export async function newProject(context: ExtensionContext): Promise<void> {
  const templates = await cliJson<(Template & { name: string })[]>(context, ['init', '--list', '--json']);
  const template = await window.showQuickPick(
    templates.map((each) => ({ label: each.title, detail: each.description, name: each.name })),
    { title, placeHolder: 'Each template has flow tests, and runs with nothing else installed', matchOnDetail: true },
  );
  const folder = template && (await chooseFolder());
  if (!folder) return;
  let project: NewProject;
  try {
    project = await cliJson(context, ['init', folder, '--template', template.name, '--json']);
  } catch (error) {
    return void window.showErrorMessage((error as Error).message);
  }
  if (isInWorkspace(project)) return welcome(project);
  await context.globalState.update(pendingKey, project);
  const forceNewWindow = workspace.workspaceFolders !== undefined;
  await commands.executeCommand('vscode.openFolder', Uri.file(project.folder), { forceNewWindow });
}

export async function welcomeToNewProject({ globalState }: ExtensionContext): Promise<void> {
  const project = globalState.get<NewProject>(pendingKey);
  if (!project || !isInWorkspace(project)) return;
  await globalState.update(pendingKey, undefined);
  await welcome(project);
}

async function chooseFolder(): Promise<string | undefined> {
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

function isInWorkspace({ folder }: NewProject): boolean {
  return workspace.getWorkspaceFolder(Uri.file(folder)) !== undefined;
}

async function welcome({ folder, files }: NewProject): Promise<void> {
  const flow = files.find((name) => name.endsWith('.flow.yaml')) ?? 'millrace.yaml';
  await window.showTextDocument(Uri.file(join(folder, flow)), { preview: false });
  const offers = { 'Open Diagram': 'millrace.openDiagram', 'Get Started': 'millrace.getStarted' };
  const labels = Object.keys(offers) as (keyof typeof offers)[];
  const choice = await window.showInformationMessage('The project is ready. Press F5 to run it.', ...labels);
  if (choice) await commands.executeCommand(offers[choice]);
}
