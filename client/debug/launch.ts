import { debug, DebugAdapterExecutable, Uri, type DebugSession } from 'vscode';
import type { CustomEvents } from '../../runner/debug/protocol.ts';
import { cliCommand } from '../cli-command.ts';
import { currentProjectPath } from '../current-project.ts';
import type { Feature } from '../feature.ts';
import { environmentOf } from '../language/environment.ts';
import { askToProceed } from '../proceed.ts';

/** Makes F5 work with no launch.json. VS Code itself asks for trust before it starts any debugger. */
export const launching: Feature = (context, server) => {
  context.subscriptions.push(
    debug.registerDebugConfigurationProvider('millrace', {
      resolveDebugConfiguration(folder, given) {
        const program = given.program ?? currentProjectPath(folder);
        return program && { ...given, type: 'millrace', request: 'launch', name: given.name || 'Millrace', program };
      },
      async resolveDebugConfigurationWithSubstitutedVariables(_, given) {
        return { ...given, env: given.env ?? (await environmentOf(context, server, Uri.file(given.program))) };
      },
    }),
    debug.registerDebugAdapterDescriptorFactory('millrace', {
      createDebugAdapterDescriptor({ workspaceFolder }) {
        const { command, args, env } = cliCommand(context, 'dap');
        return new DebugAdapterExecutable(command, args, { env, cwd: workspaceFolder?.uri.fsPath });
      },
    }),
    debug.onDidReceiveDebugSessionCustomEvent(({ session, event, body }) => {
      if (event === 'millrace/blocked') void offerToProceed(session, body);
    }),
  );
};

async function offerToProceed(
  session: DebugSession,
  { errors, canProceed }: CustomEvents['millrace/blocked'],
): Promise<void> {
  const headline = canProceed
    ? 'Some flows have errors. If you proceed, only the others run.'
    : 'The project has errors, and cannot run.';
  if (await askToProceed(headline, errors, canProceed))
    await debug.startDebugging(session.workspaceFolder, { ...session.configuration, proceed: true });
}
