import type { Value } from '../../../language/values/value.ts';
import type { SqlResult } from './database.ts';

/** SQL in one dialect, with a placeholder for each parameter. */
export interface Statement {
  readonly text: string;
  readonly parameters: readonly Value[];
}

/** One connection to a database, doing one thing at a time. All that it throws is a `Failure`. */
export interface Session {
  /** Runs the commands, which steer a transaction, and then the statement. A command that fails ends the session. */
  run(commands: readonly string[], statement?: Statement): Promise<SqlResult>;
  /** Runs any number of statements, with no parameters. */
  script(text: string): Promise<void>;
  /** Asks the server to stop the running statement, where it can. Never rejects. */
  interrupt?(): Promise<void>;
  /** True once the connection has gone, and with it any open transaction. */
  readonly ended: boolean;
  /** Drops the connection, whatever it is doing. Never rejects. */
  end(): Promise<void>;
}

export interface Dialect {
  readonly begin: string;
  /** Counted from 1. */
  placeholder(position: number): string;
  quote(name: string): string;
  /** Completes SQL that ends in `in (` so that the list is empty. */
  emptyList(before: string): string;
  /** First words of statements that would commit an open transaction. */
  readonly commitsImplicitly?: RegExp;
}

export const noRows: SqlResult = { rows: [], count: 0 };

export function doubleQuoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
