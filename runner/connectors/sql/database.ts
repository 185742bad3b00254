import type { SqlPart } from '../../../language/expression/compile.ts';
import type { ValueObject } from '../../../language/values/value.ts';
import type { Cancellation } from '../../engine/cancellation.ts';
import type { Connection } from '../connection.ts';

export interface SqlResult {
  readonly rows: readonly ValueObject[];
  readonly count: number;
}

/** Each puts commits on the disk. */
export type Flushes = Set<() => Promise<void>>;

export interface QueryContext {
  /** A query rejects with its reason at once, and its work is stopped. */
  readonly cancellation: Cancellation;
  /** Transactions that stay open until this query's step has ended. Waiting for one of them would be waiting for ever. */
  readonly suspended: readonly DatabaseTransaction[];
  /** Lets a statement end before its commit is on the disk. Whoever gives this calls what is left in it. */
  readonly flushes?: Flushes | undefined;
}

/** All that these methods throw is a `Failure`. */
export interface Database extends Connection {
  /** Runs a statement by itself, committed when it ends. */
  query(statement: readonly SqlPart[], context: QueryContext): Promise<SqlResult>;
  /** Takes no connection or lock until its first query. */
  begin(): DatabaseTransaction;
}

/** Calls take effect in the order that they are made. Savepoints nest, and cost no round trip of their own. */
export interface DatabaseTransaction {
  query(statement: readonly SqlPart[], context: QueryContext): Promise<SqlResult>;
  savepoint(): void;
  /** Ends the innermost savepoint, keeping its work. */
  release(): void;
  /** Ends the innermost savepoint, undoing its work. If that cannot be done, later queries and the commit fail. */
  undo(): void;
  commit(): Promise<void>;
  /** Never rejects. */
  rollback(): Promise<void>;
}
