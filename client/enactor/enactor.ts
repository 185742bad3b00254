import { commands, debug, Uri, window, workspace, type ExtensionContext } from 'vscode';
import type { DeviceState } from '../../runner/cli/device.ts';
import { currentProjectPath } from '../current-project.ts';
import type { Feature } from '../feature.ts';
import { flagsOf, targetOfSession, type Target } from '../queues/target.ts';
import { cliJson } from '../run-cli.ts';
import { activeDiagram } from './diagram-document.ts';
import { traceRoute } from './trace-route.ts';

export const enactor: Feature = (context, server) => {
  const mark = () => commands.executeCommand('setContext', 'millrace.isDiagram', activeDiagram() !== undefined);
  const register = <Argument>(name: string, action: (argument: Argument) => Promise<unknown>) =>
    commands.registerCommand(`millrace.${name}`, (argument: Argument) =>
      action(argument).catch((error: Error) => void window.showErrorMessage(error.message)),
    );
  void mark();
  context.subscriptions.push(
    window.onDidChangeActiveTextEditor(mark),
    workspace.onDidSaveTextDocument(mark),
    register('traceRoute', () => traceRoute(server)),
    register('runEstate', () => run(currentProjectPath())),
    register('runDevice', () => runDevice(context)),
    register('toggleDevice', (given?: Partial<Target> & { device?: string }) => toggleDevice(context, given)),
  );
};

async function run(program: string | undefined, device?: string): Promise<void> {
  if (program === undefined) return;
  const launch = { type: 'millrace', request: 'launch', name: device ?? 'Millrace', program, device };
  await debug.startDebugging(workspace.getWorkspaceFolder(Uri.file(program)), launch);
}

function devices(context: ExtensionContext, { project, data }: Target, ...args: string[]): Promise<DeviceState[]> {
  return cliJson(context, ['device', args[0]!, '--json', ...flagsOf({ project, data }), '--', ...args.slice(1)]);
}

async function runDevice(context: ExtensionContext): Promise<void> {
  const project = currentProjectPath();
  if (project === undefined) return;
  const names = (await devices(context, { project }, 'list')).map(({ name }) => name);
  const device = await window.showQuickPick(names, { placeHolder: 'The device type to run' });
  if (device !== undefined) await run(project, device);
}

/** With no project given, it acts on the one that is running, or else the one that is open. */
async function toggleDevice(
  context: ExtensionContext,
  given: Partial<Target> & { device?: string } = {},
): Promise<void> {
  const session = debug.activeDebugSession?.type === 'millrace' ? targetOfSession(debug.activeDebugSession) : undefined;
  const { project = currentProjectPath(), data } = given.project === undefined ? (session ?? given) : given;
  if (project === undefined) return;
  const items = (await devices(context, { project, data }, 'list')).map(({ name, online }) => ({
    name,
    online,
    label: `$(${online ? 'vm-active' : 'debug-disconnect'}) ${name}`,
    description: online ? 'online: take it offline' : 'offline: bring it back',
  }));
  const picked =
    items.find(({ name }) => name === given.device) ??
    (await window.showQuickPick(items, {
      placeHolder: 'An offline device goes on working, but nothing reaches it or leaves it',
    }));
  if (!picked) return;
  const state = picked.online ? 'offline' : 'online';
  await devices(context, { project, data }, state, picked.name);
  window.setStatusBarMessage(`${picked.name} is ${state}`, 5000);
}
