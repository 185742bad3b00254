// The diagram's requests to the language server. The client imports only these types.
import type { TextEdit } from 'vscode-languageserver';
import type { Action, End, Form, PaletteItem, Target, ViewOptions } from '../../language/graph/edit/editing.ts';
import type { Mapping, Samples } from '../../language/graph/edit/mapping.ts';
import type { Graph, Path, View } from '../../language/graph/graph.ts';
import type { SyntaxFault } from '../../language/graph/syntax-error.ts';

/** Says which diagram is meant. It is part of every request. */
export interface Subject extends ViewOptions {
  readonly uri: string;
  /** Default: the first of those that the file has. */
  readonly view?: View;
}

/** The version of each file that a picture was drawn from. It is null for a file that is not open. */
export type Versions = Readonly<Record<string, number | null>>;

export interface Picture {
  readonly graph: Graph;
  /** The file that the diagram was opened on, as places spell it. */
  readonly file: string;
  readonly views: readonly View[];
  readonly versions: Versions;
  /** The device type that it was drawn for. The page may have asked for another since. */
  readonly device?: string | undefined;
  /** With one, the graph is only a guess. */
  readonly syntaxError?: SyntaxFault;
}

export interface VersionedEdit {
  readonly file: string;
  readonly version: number | null;
  readonly edits: readonly TextEdit[];
}

export interface Suggestion {
  readonly label: string;
  readonly detail?: string;
  /** It replaces this many characters before the cursor. */
  readonly replaces: number;
  readonly text: string;
}

/** Each is sent as `millrace/diagram/NAME`, and answered with null if the file has no diagram. */
export interface Requests {
  picture(params: object): Picture;
  edit(params: {
    action: Action;
    versions: Versions;
  }): { changes: VersionedEdit[]; select?: Target } | { refusal: string };
  palette(params: { list?: Path }): PaletteItem[];
  form(params: { target: Target }): Form;
  linkTargets(params: { from: End }): End[];
  suggestions(params: { target: Target; before: string; after: string }): Suggestion[];
  mapping(params: { target: Target; samples: Samples }): Mapping;
}
export type ParamsOf<Name extends keyof Requests> = Parameters<Requests[Name]>[0];
export type AnswerTo<Name extends keyof Requests> = ReturnType<Requests[Name]> | null;
