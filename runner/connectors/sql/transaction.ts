import type { SqlPart } from '../../../language/expression/compile.ts';
import { asFailure, downstreamFailure } from '../../engine/failure.ts';
import type { DatabaseTransaction, QueryContext, SqlResult } from './database.ts';
import type { Lease } from './pool.ts';
import type { Dialect, Statement } from './session.ts';
import { refused, renderStatement, startsWith } from './statement.ts';

export interface TransactionSource {
  readonly dialect: Dialect;
  lease(context: QueryContext): Promise<Lease>;
  /** Runs after a commit, once the session has been released. */
  committed?(): Promise<void>;
}

/** A transaction on one session. Its `begin` and its savepoints travel with the next statement that needs them. */
export class SessionTransaction implements DatabaseTransaction {
  readonly #source: TransactionSource;
  #lease: Lease | undefined;
  /** Savepoints that are open, and how many of those have had a query, and so exist in the database. */
  #depth = 0;
  #made = 0;
  /** Commands since the latest call of `query`, and those of queries that were cancelled before their turn. */
  #commands: string[] = [];
  #unsent: string[] = [];
  #latest: Promise<unknown> = Promise.resolve();
  #inLine = false;
  #begun = false;
  #over = false;
  #lostBecause: string | undefined;

  constructor(source: TransactionSource) {
    this.#source = source;
  }

  /** Whether one of the transactions has a session from this source, or is in line for one. */
  static holdsSession(transactions: readonly DatabaseTransaction[], source: TransactionSource): boolean {
    return transactions.some(
      (each) => #lease in each && each.#source === source && (each.#inLine || each.#lease !== undefined),
    );
  }

  async query(parts: readonly SqlPart[], context: QueryContext): Promise<SqlResult> {
    const { dialect } = this.#source;
    const statement = renderStatement(parts, dialect);
    if (dialect.commitsImplicitly && startsWith(statement.text, dialect.commitsImplicitly))
      throw refused('This statement would commit the open transaction. Put it in `init`, or set `transaction: none`.');
    while (this.#made < this.#depth) this.#commands.push(`savepoint millrace_${++this.#made}`);
    const commands = this.#commands.splice(0);
    return context.cancellation.race(this.#inTurn(() => this.#send(commands, statement, context)));
  }

  savepoint(): void {
    this.#depth++;
  }

  release(): void {
    if (this.#made === this.#depth--) this.#commands.push(`release savepoint millrace_${this.#made--}`);
  }

  undo(): void {
    if (this.#made === this.#depth) this.#commands.push(`rollback to savepoint millrace_${this.#made}`);
    this.release();
  }

  async commit(): Promise<void> {
    if (await this.#end([...this.#commands, 'commit'])) await this.#source.committed?.();
  }

  async rollback(): Promise<void> {
    this.#unsent = [];
    // A session that cannot roll back has ended, which rolls back too.
    await this.#end(['rollback']).catch(() => {});
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    return (this.#latest = this.#latest.then(work, work));
  }

  async #send(commands: readonly string[], statement: Statement, context: QueryContext): Promise<SqlResult> {
    if (this.#over) throw refused('The transaction of this step has already ended.');
    this.#unsent.push(...commands);
    this.#inLine = !this.#lease;
    this.#lease ??= await this.#source.lease(context).finally(() => (this.#inLine = false));
    context.cancellation.throwIfCancelled();
    this.#throwIfLost(this.#lease);
    try {
      return await this.#lease.run(this.#takeUnsent(), statement, context.cancellation);
    } catch (error) {
      if (this.#lease.session.ended) this.#lostBecause = asFailure(context.cancellation.reason ?? error).message;
      throw error;
    }
  }

  #takeUnsent(): string[] {
    const commands = [...(this.#begun ? [] : [this.#source.dialect.begin]), ...this.#unsent.splice(0)];
    this.#begun = true;
    return commands;
  }

  /** Gives whether there was anything to end. */
  #end(commands: readonly string[]): Promise<boolean> {
    return this.#inTurn(async () => {
      const lease = this.#lease;
      this.#lease = undefined;
      this.#over = true;
      try {
        if (!lease || !this.#begun) return false;
        this.#throwIfLost(lease);
        await lease.run([...this.#takeUnsent(), ...commands]);
        return true;
      } finally {
        lease?.release();
      }
    });
  }

  #throwIfLost({ session }: Lease): void {
    if (!session.ended) return;
    const cause = this.#lostBecause ?? 'The connection was lost.';
    throw downstreamFailure('connection', `The database has rolled this transaction back. ${cause}`, { sent: false });
  }
}
