import {
  DidChangeWatchedFilesNotification,
  TextDocuments,
  TextDocumentSyncKind,
  WatchKind,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Feature } from '../feature.ts';
import { canonical, sourceGlob } from '../workspace/disk.ts';

// A folder that is moved or deleted is reported alone, without the files in it.
const watchers = [
  { globPattern: sourceGlob, kind: WatchKind.Change },
  { globPattern: '**/*.xml', kind: WatchKind.Change },
  { globPattern: '**/*', kind: WatchKind.Create | WatchKind.Delete },
];

/** Keeps the workspace in step with the editor and the disk. */
export const synchronization: Feature = ({ connection, workspace, client }) => {
  const documents = new TextDocuments(TextDocument);
  documents.onDidChangeContent(({ document }) => workspace.edit(document, document.getText()));
  documents.onDidClose(({ document }) => workspace.close(document.uri));
  documents.listen(connection);

  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri } of changes) workspace.refresh(uri);
  });

  connection.onInitialized(async () => {
    // Has the projects checked, now that the client may be sent their diagnostics.
    workspace.setFolders(workspace.folders);
    if (client.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        const kept = workspace.folders.filter((folder) => !removed.some(({ uri }) => canonical(uri) === folder));
        workspace.setFolders([...kept, ...added.map(({ uri }) => uri)]);
      });
    }
    if (client.workspace?.didChangeWatchedFiles?.dynamicRegistration) {
      await connection.client.register(DidChangeWatchedFilesNotification.type, { watchers });
    }
  });

  return {
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
    workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  };
};
