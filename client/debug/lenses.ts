import { CodeLens, commands, debug, Disposable, languages, Uri, workspace, type Command } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { FlowsOfFile } from '../../server/running/protocol.ts';
import { currentProjectPath } from '../current-project.ts';
import type { Sessions } from './sessions.ts';

export async function flowsOf(server: LanguageClient, file: Uri): Promise<FlowsOfFile> {
  const found = await server.sendRequest<FlowsOfFile | null>('millrace/flows', { textDocument: { uri: `${file}` } });
  return found ?? { flows: [], project: [] };
}

/** Run, Debug and Send Request above each flow. */
export function flowLenses(server: LanguageClient, sessions: Sessions): Disposable {
  async function stop(file: Uri): Promise<void> {
    const session = sessions.of((await flowsOf(server, file)).project);
    if (session) await debug.stopDebugging(session);
  }

  async function start(given: Uri | undefined, noDebug: boolean): Promise<void> {
    const path = given?.fsPath ?? currentProjectPath();
    if (path === undefined) return;
    const file = Uri.file(path);
    await stop(file);
    await sessions.start(file, noDebug);
  }

  return Disposable.from(
    commands.registerCommand('millrace.run', (file?: Uri) => start(file, true)),
    commands.registerCommand('millrace.debug', (file?: Uri) => start(file, false)),
    commands.registerCommand('millrace.stop', stop),
    languages.registerCodeLensProvider(
      { language: 'millrace', scheme: 'file' },
      {
        onDidChangeCodeLenses: sessions.onDidChange,
        async provideCodeLenses({ uri }) {
          if (!workspace.getConfiguration('millrace', uri).get('codeLens')) return [];
          const { flows, project } = await flowsOf(server, uri);
          const running = sessions.of(project)?.configuration;
          const offered: Command[] = [
            running ? lens.stop : lens.run,
            ...(!running || running.noDebug ? [lens.debug] : []),
            lens.send,
          ];
          return flows.flatMap(({ name, range }) => {
            const line = server.protocol2CodeConverter.asRange({ start: range.start, end: range.start });
            return offered.map((command) => new CodeLens(line, { ...command, arguments: [uri, name] }));
          });
        },
      },
    ),
  );
}

const lens = {
  run: { title: 'Run', command: 'millrace.run', tooltip: 'Run the project' },
  debug: { title: 'Debug', command: 'millrace.debug', tooltip: 'Run the project, and stop at breakpoints' },
  stop: { title: 'Stop', command: 'millrace.stop', tooltip: 'Stop the project' },
  send: {
    title: 'Send Request',
    command: 'millrace.sendRequest',
    tooltip: 'Edit a request for this flow, and send it',
  },
};
