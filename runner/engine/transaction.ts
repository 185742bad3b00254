import type { SqlPart } from '../../language/expression/compile.ts';
import type { Database, DatabaseTransaction, Flushes, SqlResult } from '../connectors/sql/database.ts';
import type { Send } from '../delivery/sends.ts';
import type { Cancellation } from './cancellation.ts';
import type { Frame } from './frame.ts';
import { Semaphore } from './semaphore.ts';

/**
 * Uncommitted SQL and held sends: a whole transaction, or a savepoint inside one.
 *
 * A database's savepoints nest, but those of parallel items would interleave. So a savepoint takes its parent's turn
 * with its first statement, and keeps it to its end.
 */
export class Transaction {
  readonly sends: Send[] = [];
  readonly parent: Transaction | undefined;
  /** Whether a database has committed any of its work. */
  hasCommitted = false;
  #sessions: Map<Database, DatabaseTransaction> | undefined;
  #turn: Semaphore | undefined;
  #heldTurn: Semaphore | undefined;

  constructor(parent?: Transaction) {
    this.parent = parent;
  }

  get root(): Transaction {
    return this.parent?.root ?? this;
  }

  get sessions(): DatabaseTransaction[] {
    return this.#sessions ? [...this.#sessions.values()] : [];
  }

  hold(send: Send): void {
    this.sends.push(send);
  }

  async session(database: Database, cancellation: Cancellation): Promise<DatabaseTransaction> {
    const known = this.#sessions?.get(database);
    if (known) return known;
    const { parent } = this;
    if (parent && !this.#heldTurn) {
      const turn = (parent.#turn ??= new Semaphore(1));
      await turn.acquire(cancellation);
      this.#heldTurn = turn;
    }
    const session = parent ? await parent.session(database, cancellation) : database.begin();
    if (parent) session.savepoint();
    (this.#sessions ??= new Map()).set(database, session);
    return session;
  }

  /** A savepoint hands its work to its parent. A whole transaction commits its databases; its sends are then the caller's. */
  commit(): Promise<void> | undefined {
    if (!this.parent) return this.#sessions && this.#commitDatabases(this.#sessions);
    for (const send of this.sends) this.parent.hold(send);
    for (const session of this.#leave()) session.release();
    return undefined;
  }

  rollback(): Promise<unknown> | undefined {
    this.sends.length = 0;
    const sessions = this.#leave();
    if (!this.parent)
      return sessions.length > 0 ? Promise.all(sessions.map((session) => session.rollback())) : undefined;
    for (const session of sessions) session.undo();
    return undefined;
  }

  async #commitDatabases(sessions: Map<Database, DatabaseTransaction>): Promise<void> {
    for (const [database, session] of sessions) {
      await session.commit();
      sessions.delete(database);
      this.hasCommitted = true;
    }
  }

  // The next in line resumes only after the caller has ended this savepoint, since it waits on a promise.
  #leave(): DatabaseTransaction[] {
    const { sessions } = this;
    this.#sessions = undefined;
    this.#heldTurn?.release();
    this.#heldTurn = undefined;
    return sessions;
  }
}

/** Runs a statement in the frame's transaction, or by itself if none is open. */
export async function query(
  frame: Frame,
  database: Database,
  statement: readonly SqlPart[],
  flushes?: Flushes,
): Promise<SqlResult> {
  const { transaction, cancellation } = frame;
  const target = transaction ? await transaction.session(database, cancellation) : database;
  return target.query(statement, {
    cancellation,
    flushes,
    suspended: frame.suspended.flatMap((each) => each.root.sessions),
  });
}
