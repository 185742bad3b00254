import type { Connection } from 'vscode-languageserver';
import { diagram } from './diagram/feature.ts';
import { tracing } from './enactor/trace.ts';
import type { Feature } from './feature.ts';
import { codeActions } from './features/code-actions.ts';
import { completion } from './features/completion.ts';
import { definition } from './features/definition.ts';
import { diagnostics } from './features/diagnostics.ts';
import { environments } from './features/environments.ts';
import { folding } from './features/folding.ts';
import { hover } from './features/hover.ts';
import { outline } from './features/outline.ts';
import { paramsFromSample } from './features/params-from-sample.ts';
import { references } from './features/references.ts';
import { rename } from './features/rename.ts';
import { semanticTokens } from './features/semantic-tokens.ts';
import { signatureHelp } from './features/signature-help.ts';
import { synchronization } from './features/synchronization.ts';
import { workspaceSymbols } from './features/workspace-symbols.ts';
import type { EnvironmentChoice } from './protocol.ts';
import { running } from './running/feature.ts';
import { Workspace } from './workspace/workspace.ts';

const features: readonly Feature[] = [
  synchronization,
  diagnostics,
  environments,
  codeActions,
  completion,
  signatureHelp,
  hover,
  definition,
  references,
  rename,
  outline,
  workspaceSymbols,
  folding,
  semanticTokens,
  paramsFromSample,
  diagram,
  tracing,
  running,
];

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
