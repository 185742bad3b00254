import type {
  CreateFile,
  WorkspaceEdit,
  OptionalVersionedTextDocumentIdentifier as Versioned,
  TextEdit as LspEdit,
} from 'vscode-languageserver';
import { LSPErrorCodes, ResponseError } from 'vscode-languageserver/node';
import type { TextEdit } from '../../language/source/span.ts';
import { EditRefused } from '../../language/source/yaml-edit.ts';
import type { Server } from '../feature.ts';
import { canonical, readText } from './disk.ts';
import { Document } from './document.ts';

export type FileEdit = TextEdit & { readonly file: string };

/** Edits in the protocol's terms. They carry each file's version, so that stale ones are refused. A missing file is created. */
export function workspaceEdit({ workspace, client }: Server, edits: readonly FileEdit[]): WorkspaceEdit {
  const created: CreateFile[] = [];
  const changed: { textDocument: Versioned; edits: LspEdit[] }[] = [];
  for (const [path, own] of Map.groupBy(edits, ({ file }) => canonical(file))) {
    const known = workspace.document(path);
    const text = known?.text ?? readText(path);
    if (text === undefined) created.push({ kind: 'create', uri: path, options: { ignoreIfExists: true } });
    const document = known ?? new Document(path, text ?? '');
    const { uri, version } = document;
    changed.push({ textDocument: { uri, version }, edits: own.map((edit) => document.editOf(edit)) });
  }
  if (client.workspace?.workspaceEdit?.documentChanges) return { documentChanges: [...created, ...changed] };
  return { changes: Object.fromEntries(changed.map((change) => [change.textDocument.uri, change.edits])) };
}

/** Answers a request with the reason, for the editor to show, when its edit cannot be made. */
export function orRefusal<T>(edit: () => T): T {
  try {
    return edit();
  } catch (error) {
    throw error instanceof EditRefused ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
  }
}
