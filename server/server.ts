import type { Connection } from 'vscode-languageserver';
import type { Feature } from './feature.ts';
import { diagnostics } from './features/diagnostics.ts';
import { environments } from './features/environments.ts';
import { synchronization } from './features/synchronization.ts';
import type { EnvironmentChoice } from './protocol.ts';
import { Workspace } from './workspace/workspace.ts';

const features: readonly Feature[] = [synchronization, diagnostics, environments];

export function startServer(connection: Connection): void {
  connection.onInitialize(({ capabilities: client, workspaceFolders, rootUri, initializationOptions }) => {
    const workspace = new Workspace();
    workspace.setFolders(workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []));
    workspace.setEnvironment((initializationOptions as EnvironmentChoice | undefined)?.environment);
    const capabilities = features.map((feature) => feature({ connection, workspace, client }));
    return { serverInfo: { name: 'Millrace' }, capabilities: Object.assign({}, ...capabilities) };
  });
  connection.listen();
}
