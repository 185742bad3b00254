import type { Cancellation } from '../../engine/cancellation.ts';
import type { Clock } from '../../engine/clock.ts';
import { downstreamFailure } from '../../engine/failure.ts';
import type { Semaphore } from '../../engine/semaphore.ts';
import type { SqlResult } from './database.ts';
import type { Session, Statement } from './session.ts';

const spareLifetime = 60_000;
/** How long a cancelled statement gets to stop before its connection is dropped. */
const grace = 1000;

/** Open sessions, kept for reuse. The semaphores that callers bring decide how many there may be. */
export class Pool {
  readonly #connect: () => Promise<Session>;
  readonly #clock: Clock;
  readonly #all = new Set<Session>();
  readonly #idle: Session[] = [];
  readonly #sweeper = setInterval(() => this.#sweep(), spareLifetime).unref();
  #fewestIdle = 0;
  #closed = false;

  constructor(connect: () => Promise<Session>, clock: Clock) {
    this.#connect = connect;
    this.#clock = clock;
  }

  /** Takes one of the places, if there are any to take, and then a session. */
  async lease(places: Semaphore | undefined, cancellation: Cancellation): Promise<Lease> {
    cancellation.throwIfCancelled();
    const turn = places?.acquire(cancellation);
    if (turn) await turn;
    try {
      const session = this.#takeIdle() ?? (await this.#open(cancellation));
      return new Lease(session, this.#clock, () => {
        this.#idle.push(session);
        places?.release();
      });
    } catch (error) {
      places?.release();
      throw error;
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#sweeper);
    await Promise.all([...this.#all].map((session) => session.end()));
  }

  #takeIdle(): Session | undefined {
    let session = this.#idle.pop();
    for (; session?.ended; session = this.#idle.pop()) this.#all.delete(session);
    this.#fewestIdle = Math.min(this.#fewestIdle, this.#idle.length);
    return session;
  }

  async #open(cancellation: Cancellation): Promise<Session> {
    if (this.#closed) throw downstreamFailure('connection', 'The database has been closed.', { sent: false });
    const opening = this.#clock.hold(this.#connect()).then((session) => {
      this.#all.add(session);
      if (this.#closed) void session.end();
      return session;
    });
    try {
      return await cancellation.race(opening);
    } catch (error) {
      opening.then(
        (late) => this.#idle.push(late),
        () => {},
      );
      throw error;
    }
  }

  /** Ends the sessions that nothing has needed since the last sweep, but for one. */
  #sweep(): void {
    for (const session of this.#idle.splice(0, Math.min(this.#fewestIdle, this.#idle.length - 1))) {
      this.#all.delete(session);
      void session.end();
    }
    this.#fewestIdle = this.#idle.length;
  }
}

/** Sole use of a session, until it is released. */
export class Lease {
  readonly session: Session;
  readonly release: () => void;
  readonly #clock: Clock;

  constructor(session: Session, clock: Clock, release: () => void) {
    this.session = session;
    this.#clock = clock;
    this.release = release;
  }

  /** Settles only when the session is free again, even if it is cancelled. */
  async run(
    commands: readonly string[],
    statement?: Statement,
    cancellation?: Cancellation,
    inTransaction = true,
  ): Promise<SqlResult> {
    const running = this.#clock.hold(this.session.run(commands, statement));
    let stopped: Promise<void> | undefined;
    const stopListening = cancellation?.onCancel(() => {
      stopped = this.#clock.hold(this.#stop(running, inTransaction));
    });
    try {
      return await running;
    } finally {
      stopListening?.();
      // A request to stop that is still on its way would hit the next statement.
      if (stopped) await stopped;
    }
  }

  async #stop(running: Promise<unknown>, inTransaction: boolean): Promise<void> {
    // Left alone, a statement outside a transaction would commit. Inside one, a savepoint undoes it.
    if (inTransaction || this.session.interrupt) {
      const { promise: overdue, resolve } = Promise.withResolvers<void>();
      const timer = setTimeout(resolve, grace);
      const stoppedInTime = await Promise.race([Promise.allSettled([running, this.session.interrupt?.()]), overdue]);
      clearTimeout(timer);
      if (stoppedInTime) return;
    }
    await this.session.end();
  }
}

/** Runs a statement that commits by itself, and releases the lease. */
export function runAlone(lease: Lease, statement: Statement, cancellation: Cancellation): Promise<SqlResult> {
  if (!cancellation.reason)
    return cancellation.race(lease.run([], statement, cancellation, false).finally(lease.release));
  lease.release();
  return Promise.reject(cancellation.reason);
}
