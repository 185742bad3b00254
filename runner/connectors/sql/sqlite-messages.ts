/** A number other than a safe integer, by its spelling. */
interface Decimal {
  readonly decimal: string;
}

/** A parameter or a cell, as JSON carries it between the runner and its SQLite worker. */
export type Cell = null | number | string | Decimal | { readonly base64: string };

export interface SqliteRequest {
  /** Each may hold several statements. */
  readonly commands: readonly string[];
  readonly text?: string;
  readonly parameters?: readonly Cell[];
}

export interface SqliteRows {
  readonly names?: readonly string[];
  readonly rows?: readonly (readonly Cell[])[];
  readonly count: number;
}

interface SqliteError {
  readonly error: string;
  readonly isConstraint: boolean;
  /** The transaction is not as the runner believes it to be, so the session must end. */
  readonly isFatal: boolean;
}

export type SqliteReply = SqliteRows | SqliteError;
