// What the server tells the client for running, debugging and testing. The client imports only these types.
import type { Range, TextDocumentIdentifier } from 'vscode-languageserver';

export interface Named {
  readonly name: string;
  readonly range: Range;
}

/** The request `millrace/flows`, about a text document, answers with this or null. */
export interface FlowsOfFile {
  readonly flows: readonly Named[];
  /** The URIs of the project's folder and files, any of which may have launched it. */
  readonly project: readonly string[];
}

/** The request `millrace/sampleRequest` answers with YAML, in the form of a flow test's `request`, or null. */
export interface SampleRequestParams {
  readonly textDocument: TextDocumentIdentifier;
  readonly flow: string;
}

/** The request `millrace/tests` answers with a list of these. The notification `millrace/testsChanged` says to ask again. */
export interface TestFile {
  readonly uri: string;
  /** The same for all test files of one project. */
  readonly project: string;
  readonly tests: readonly Named[];
}

/** The request `millrace/expressionAt`, about a position, answers with this or null. */
export interface ExpressionAt {
  readonly range: Range;
  readonly expression: string;
}
