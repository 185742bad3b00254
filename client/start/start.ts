import { setTimeout as pause } from 'node:timers/promises';
import { commands, window, workspace } from 'vscode';
import type { Feature } from '../feature.ts';
import { importWork } from './import.ts';
import { newProject } from './new-project.ts';
import { welcomeToNewProject } from './open-project.ts';

const walkthroughsRead = 300;

export const starting: Feature = (context) => {
  context.subscriptions.push(
    commands.registerCommand('millrace.newProject', () => newProject(context)),
    commands.registerCommand('millrace.import', () => importWork(context)),
    commands.registerCommand('millrace.getStarted', () => openWalkthrough(`${context.extension.id}#start`)),
    commands.registerCommand('millrace.onFlow', onFlow),
  );
  void welcomeToNewProject(context);
};

/** VS Code reads extensions' walkthroughs only once one is asked for, so in a new window the first try misses. */
async function openWalkthrough(id: string): Promise<void> {
  await commands.executeCommand('workbench.action.openWalkthrough', id);
  await pause(walkthroughsRead);
  await commands.executeCommand('workbench.action.openWalkthrough', id);
}

/** The walkthrough's buttons need a flow file, and the walkthrough itself is the open editor. */
async function onFlow(command?: string): Promise<void> {
  const open = workspace.textDocuments.find(({ uri }) => uri.scheme === 'file' && /\.flow\.ya?ml$/.test(uri.path));
  const found = open ? [open.uri] : await workspace.findFiles('**/*.flow.{yaml,yml}', '**/node_modules/**', 100);
  const [file] = found.sort((a, b) => a.path.localeCompare(b.path));
  if (!file) return void commands.executeCommand('millrace.newProject');
  await window.showTextDocument(file);
  if (command) await commands.executeCommand(command);
}
