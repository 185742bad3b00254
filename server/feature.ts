import type {
  ClientCapabilities,
  Connection,
  ServerCapabilities,
  TextDocumentPositionParams,
} from 'vscode-languageserver';
import type { FileContext, Workspace } from './workspace/workspace.ts';

export interface Server {
  readonly connection: Connection;
  readonly workspace: Workspace;
  readonly client: ClientCapabilities;
}

/** Registers the handlers of one feature, and says what the server can do because of it. */
export type Feature = (server: Server) => ServerCapabilities | void;

export interface Cursor extends FileContext {
  readonly offset: number;
}

/** A handler for a request about a whole file. It answers null for a file that is not a project's. */
export function inFile<Params extends Pick<TextDocumentPositionParams, 'textDocument'>, Result>(
  { workspace }: Server,
  answer: (context: FileContext, params: Params) => Result,
): (params: Params) => Result | null {
  return (params) => {
    const context = workspace.contextOf(params.textDocument.uri);
    return context ? answer(context, params) : null;
  };
}

/** A handler for a request about a position. */
export function atCursor<Params extends TextDocumentPositionParams, Result>(
  server: Server,
  answer: (cursor: Cursor, params: Params) => Result,
): (params: Params) => Result | null {
  return inFile(server, (context, params: Params) =>
    answer({ ...context, offset: context.document.offsetAt(params.position) }, params),
  );
}
