// What the server speaks beyond LSP. The client imports only these types.
import type { TextDocumentPositionParams } from 'vscode-languageserver';

/** The `initializationOptions`, and the params of the notification `millrace/chooseEnvironment`. */
export interface EnvironmentChoice {
  /** With none, projects are checked as they are written. */
  readonly environment?: string | undefined;
}

/** The request `millrace/environments` answers with the names that projects declare. */
export interface EnvironmentsParams {
  /** A file or folder, to ask only about its project. */
  readonly uri?: string | undefined;
}

/** The request `millrace/paramsFromSample` answers with a `WorkspaceEdit`. */
export interface SampleParams extends TextDocumentPositionParams {
  /** JSON or XML. */
  readonly sample: string;
}
