/** A file that the user gave. */
export interface SourceText {
  /** How messages and comments name it: the file's own name, with no folders. */
  readonly name: string;
  readonly text: string;
}

export interface Remark {
  /** Where it stands in the original, such as `orders.xml:12`. */
  readonly place: string;
  readonly text: string;
}

/** What every importer gives. */
export interface Imported {
  /** The project's files, by name. */
  readonly files: ReadonlyMap<string, string>;
  readonly flows: number;
  /** One for each `notImported` step. */
  readonly notImported: readonly Remark[];
  /** Where the project behaves differently from the original, or needs something from the user. */
  readonly notes: readonly Remark[];
  /** The variables in `.env`. */
  readonly variables: readonly string[];
  readonly environments: readonly string[];
}

/** The files are not what the importer reads. The message says what they are, or where they are broken. */
export class ImportError extends Error {}
