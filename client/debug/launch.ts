import {
  debug,
  DebugAdapterExecutable,
  window,
  workspace,
  type DebugConfiguration,
  type WorkspaceFolder,
} from 'vscode';
import { cliCommand } from '../cli-command.ts';
import type { Feature } from '../feature.ts';

/** Makes F5 work with no launch.json. VS Code itself asks for trust before it starts any debugger. */
export const launching: Feature = (context) => {
  context.subscriptions.push(
    debug.registerDebugConfigurationProvider('millrace', { resolveDebugConfiguration: completed }),
    debug.registerDebugAdapterDescriptorFactory('millrace', {
      createDebugAdapterDescriptor({ workspaceFolder }) {
        const { command, args, env } = cliCommand(context, 'dap');
        return new DebugAdapterExecutable(command, args, { env, cwd: workspaceFolder?.uri.fsPath });
      },
    }),
  );
};

function completed(folder: WorkspaceFolder | undefined, given: DebugConfiguration): DebugConfiguration | undefined {
  const open = window.activeTextEditor?.document;
  const program =
    given.program ??
    (open?.languageId === 'millrace' && !open.isUntitled ? open.uri : (folder ?? workspace.workspaceFolders?.[0])?.uri)
      ?.fsPath;
  if (program === undefined) {
    void window.showInformationMessage('Open a flow file, and save it, to run it.');
    return undefined;
  }
  return { ...given, type: 'millrace', request: 'launch', name: given.name || 'Millrace', program };
}
