import { messageOf, SetupError } from '../../engine/failure.ts';
import type { Connection, ConnectorContext } from '../connection.ts';
import { NotSent } from './contract.ts';

/** Connects, and calls `lost` if the connection breaks later. A `SetupError` on the first try stops the runner. */
export type Dial<Session> = (lost: (cause: unknown) => void) => Promise<Session>;

const firstPause = 200;
const longestPause = 5000;

/** The connections of one connector to its server. An outage is logged once, however many of them it breaks. */
export class Links {
  readonly #context: Pick<ConnectorContext, 'name' | 'log'>;
  readonly #server: string;
  readonly #open = new Set<Link<Connection>>();
  readonly #reported = new Set<string>();

  /** `server` is as in "RabbitMQ at 127.0.0.1:5672". */
  constructor(context: Pick<ConnectorContext, 'name' | 'log'>, server: string) {
    this.#context = context;
    this.#server = server;
  }

  get problem(): string | undefined {
    return [...this.#open].find((link) => link.problem)?.problem;
  }

  /** Resolves after the first try, whether or not that worked, and keeps the link up until it is closed. */
  async open<Session extends Connection>(dial: Dial<Session>): Promise<Link<Session>> {
    const link: Link<Session> = new Link(dial, this.#server, () => this.#changed(link));
    const failure = await link.connect();
    if (failure instanceof SetupError) {
      await link.close();
      throw new SetupError(`Connector ${this.#context.name} cannot use ${this.#server}: ${failure.message}`);
    }
    this.#open.add(link);
    this.#changed(link);
    return link;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open].map((link) => link.close()));
  }

  #changed(link: Link<Connection>): void {
    if (!this.#open.has(link)) return;
    const { name, log } = this.#context;
    const { problem, isClosed } = link;
    if (isClosed) this.#open.delete(link);
    else if (problem && !this.#reported.has(problem)) {
      this.#reported.add(problem);
      log('error', `Connector ${name} is down, and keeps trying: ${problem}`);
    }
    if (this.#reported.size === 0 || this.problem) return;
    this.#reported.clear();
    if (!isClosed) log('info', `Connector ${name} is connected to ${this.#server} again.`);
  }
}

/** One connection that comes back by itself. */
export class Link<Session extends Connection> {
  session: Session | undefined;
  problem: string | undefined;
  isClosed = false;
  readonly #dial: Dial<Session>;
  readonly #server: string;
  readonly #changed: () => void;
  #attempt: Promise<unknown> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #pause = firstPause;
  #failedAt = -Infinity;

  constructor(dial: Dial<Session>, server: string, changed: () => void) {
    this.#dial = dial;
    this.#server = server;
    this.#changed = changed;
  }

  /** Someone is waiting, so a link that is down tries now and not at the end of its pause. */
  async ready(): Promise<Session> {
    if (!this.session && !this.isClosed && performance.now() - this.#failedAt > firstPause) await this.connect();
    if (!this.session) throw new NotSent(this.problem ?? 'it has been closed');
    return this.session;
  }

  /** Gives what went wrong, if anything did. */
  connect(): Promise<unknown> {
    clearTimeout(this.#timer);
    return (this.#attempt ??= this.#try().finally(() => (this.#attempt = undefined)));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.#timer);
    this.#changed();
    const { session } = this;
    this.session = undefined;
    await Promise.allSettled([session?.close()]);
  }

  async #try(): Promise<unknown> {
    let session: Session | undefined;
    let early: { cause: unknown } | undefined;
    const startedAt = performance.now();
    try {
      session = await this.#dial((cause) => {
        if (!session) early ??= { cause };
        if (!session || session !== this.session) return;
        // A connection that breaks as soon as it is made keeps its growing pause.
        if (performance.now() - startedAt > longestPause) this.#pause = firstPause;
        this.#down(session, `the connection to ${this.#server} was lost (${messageOf(cause)})`);
      });
      if (early || this.isClosed) throw early?.cause;
    } catch (error) {
      this.#failedAt = performance.now();
      this.#down(session, `${this.#server} cannot be used (${messageOf(error)})`);
      return error;
    }
    this.session = session;
    this.problem = undefined;
    this.#changed();
    return undefined;
  }

  #down(session: Session | undefined, problem: string): void {
    this.session = undefined;
    void Promise.allSettled([session?.close()]);
    if (this.isClosed) return;
    this.problem = problem;
    this.#changed();
    this.#timer = setTimeout(() => void this.connect(), this.#pause);
    this.#pause = Math.min(this.#pause * 2, longestPause);
  }
}
