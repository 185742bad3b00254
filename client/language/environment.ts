import { commands, EventEmitter, StatusBarAlignment, window, type ExtensionContext, type Uri } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { EnvironmentChoice, EnvironmentsParams } from '../../server/protocol.ts';
import type { Feature } from '../feature.ts';

const stateKey = 'millrace.environment';
const chosen = new EventEmitter<void>();

export const onDidChooseEnvironment = chosen.event;

/** What the user picked for this workspace. It is kept out of the settings, which teams share. */
export function environmentChoice(context: ExtensionContext): EnvironmentChoice {
  return { environment: context.workspaceState.get<string>(stateKey) };
}

/** The environment to run a file or a project's folder in: the chosen one, if that project declares it. */
export async function environmentOf(
  context: ExtensionContext,
  server: LanguageClient,
  program: Uri,
): Promise<string | undefined> {
  const { environment } = environmentChoice(context);
  if (environment === undefined) return undefined;
  return (await declared(server, { uri: program.toString() })).find((name) => name === environment);
}

function declared(server: LanguageClient, params: EnvironmentsParams): Promise<string[]> {
  return server.sendRequest('millrace/environments', params);
}

export const environmentPicker: Feature = (context, server) => {
  const item = window.createStatusBarItem('millrace.environment', StatusBarAlignment.Left, 10);
  item.name = 'Millrace Environment';
  item.command = 'millrace.chooseEnvironment';
  item.tooltip = 'Millrace: choose the environment that flows are checked and run in';
  const show = () => {
    item.text = `$(server-environment) ${environmentChoice(context).environment ?? 'No environment'}`;
    if (!server.isRunning()) return;
    item.show();
    void commands.executeCommand('setContext', 'millrace.isInUse', true);
  };

  async function choose(): Promise<void> {
    const current = environmentChoice(context).environment;
    const names = await declared(server, {});
    const picked = await window.showQuickPick(
      [undefined, ...names].map((environment) => ({
        environment,
        label: environment ?? 'No environment',
        description: environment === current ? 'current' : '',
      })),
      {
        placeHolder:
          names.length > 0
            ? 'The environment to check and run in'
            : 'Declare `environments` in millrace.yaml to have a choice',
      },
    );
    if (!picked) return;
    await context.workspaceState.update(stateKey, picked.environment);
    show();
    chosen.fire();
    await server.sendNotification('millrace/chooseEnvironment', environmentChoice(context));
  }

  context.subscriptions.push(
    item,
    server.onDidChangeState(show),
    commands.registerCommand('millrace.chooseEnvironment', choose),
  );
};
