/** Offsets into a file's text, in UTF-16 units. The text never starts with a byte-order mark. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface TextEdit extends Span {
  readonly text: string;
}

export interface SourceFile {
  /** Names the file to the host: a path on the command line, a URI in the editor. */
  readonly path: string;
  readonly text: string;
}
