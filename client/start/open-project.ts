import { basename, join } from 'node:path';
import { CancellationError, commands, Uri, window, workspace, type ExtensionContext } from 'vscode';
import type { NewProject } from '../../runner/cli/init-templates.ts';

interface MadeProject extends NewProject {
  /** What an import has to tell. */
  readonly summary?: string;
}

/** Opening a folder starts the extension afresh, so this carries the new project across. */
const pendingKey = 'millrace.newProject';

/** Opens the project once it is made, or says why it was not. */
export async function openProject(context: ExtensionContext, making: PromiseLike<MadeProject>): Promise<void> {
  let project: MadeProject;
  try {
    project = await making;
  } catch (error) {
    if (!(error instanceof CancellationError)) void window.showErrorMessage((error as Error).message);
    return;
  }
  if (isInWorkspace(project)) return welcome(context, project);
  await context.globalState.update(pendingKey, project);
  const forceNewWindow = workspace.workspaceFolders !== undefined;
  await commands.executeCommand('vscode.openFolder', Uri.file(project.folder), { forceNewWindow });
}

export async function welcomeToNewProject(context: ExtensionContext): Promise<void> {
  const project = context.globalState.get<MadeProject>(pendingKey);
  if (!project || !isInWorkspace(project)) return;
  await context.globalState.update(pendingKey, undefined);
  await welcome(context, project);
}

function isInWorkspace({ folder }: NewProject): boolean {
  return workspace.getWorkspaceFolder(Uri.file(folder)) !== undefined;
}

async function welcome(context: ExtensionContext, { folder, files, summary }: MadeProject): Promise<void> {
  const flow = files.find((name) => name.endsWith('.flow.yaml')) ?? 'millrace.yaml';
  await window.showTextDocument(Uri.file(join(folder, flow)), { preview: false });
  if (summary) {
    const output = window.createOutputChannel(`Millrace Import: ${basename(folder)}`);
    context.subscriptions.push(output);
    output.append(summary);
    return output.show(true);
  }
  const offers = { 'Open Diagram': 'millrace.openDiagram', 'Get Started': 'millrace.getStarted' };
  const labels = Object.keys(offers) as (keyof typeof offers)[];
  const choice = await window.showInformationMessage('The project is ready. Press F5 to run it.', ...labels);
  if (choice) await commands.executeCommand(offers[choice]);
}
