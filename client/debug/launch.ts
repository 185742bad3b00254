import { resolve } from 'node:path';
import {
  debug,
  DebugAdapterExecutable,
  Disposable,
  Uri,
  workspace,
  type DebugSession,
  type ExtensionContext,
} from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { CustomEvents } from '../../runner/debug/protocol.ts';
import { cliCommand } from '../cli-command.ts';
import { currentProjectPath } from '../current-project.ts';
import { environmentOf } from '../language/environment.ts';
import { askToProceed } from '../proceed.ts';
import { onEvent } from './sessions.ts';

/** Makes F5 work with no launch.json. All that runs flows comes through here, and VS Code asks for trust first. */
export function launching(context: ExtensionContext, server: LanguageClient): Disposable {
  return Disposable.from(
    debug.registerDebugConfigurationProvider('millrace', {
      resolveDebugConfiguration(folder, given) {
        const program = given.program ?? currentProjectPath(folder);
        return program && { ...given, type: 'millrace', request: 'launch', name: given.name || 'Millrace', program };
      },
      async resolveDebugConfigurationWithSubstitutedVariables(folder, given) {
        const program = resolve(folder?.uri.fsPath ?? '', given.program);
        const tests = given.tests ?? (/\.flowtest\.ya?ml$/i.test(program) ? [{ file: program }] : undefined);
        return {
          ...given,
          program,
          tests,
          env: given.env ?? (await environmentOf(context, server, Uri.file(program))),
        };
      },
    }),
    debug.registerDebugAdapterDescriptorFactory('millrace', {
      createDebugAdapterDescriptor({ workspaceFolder }) {
        if (!workspace.isTrusted) throw new Error('Flows run only in a folder that you trust.');
        const { command, args, env } = cliCommand(context, 'dap');
        return new DebugAdapterExecutable(command, args, { env, cwd: workspaceFolder?.uri.fsPath });
      },
    }),
    onEvent('millrace/blocked', offerToProceed),
  );
}

async function offerToProceed(
  { errors, canProceed }: CustomEvents['millrace/blocked'],
  session: DebugSession,
): Promise<void> {
  const headline = canProceed
    ? 'Some flows have errors. If you proceed, only the others run.'
    : 'The project has errors, and cannot run.';
  if (await askToProceed(headline, errors, canProceed))
    await debug.startDebugging(session.workspaceFolder, { ...session.configuration, proceed: true });
}
