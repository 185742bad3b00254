import type { Value } from '../values/value.ts';
import { FormatError } from './error.ts';

/** A row with too few or too many fields. Unlike a stray quote, it leaves no doubt where the next row starts. */
export class BadRow {
  readonly fields: readonly string[];
  readonly cause: string;

  constructor(fields: readonly string[], cause: string) {
    this.fields = fields;
    this.cause = cause;
  }
}

export type Row = Value | BadRow;

/** Names the first bad row. It carries all the rows, for a reader that can set the bad ones aside. */
export class BadRowsError extends FormatError {
  readonly rows: readonly Row[];

  constructor(first: BadRow, rows: readonly Row[]) {
    super(first.cause);
    this.rows = rows;
  }
}
