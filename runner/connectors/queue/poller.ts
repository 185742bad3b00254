/** Timers do not count the time that a machine sleeps, and overflow after 24 days. */
const longestTimer = 60_000;

/** Repeats work, one turn at a time. Each turn gives the most milliseconds until the next, and never rejects. */
export class Poller {
  isClosed = false;
  readonly #turn: () => Promise<number>;
  #running: Promise<void> | undefined;
  #isWanted = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(turn: () => Promise<number>) {
    this.#turn = turn;
  }

  /** Takes a turn as soon as it can. */
  readonly wake = (): void => {
    this.#isWanted = true;
    if (!this.isClosed) this.#running ??= this.#run();
  };

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.#timer);
    await this.#running;
  }

  async #run(): Promise<void> {
    clearTimeout(this.#timer);
    // Whatever else happens in this tick shares the turn.
    await new Promise(setImmediate);
    let pause = 0;
    while (this.#isWanted && !this.isClosed) {
      this.#isWanted = false;
      pause = await this.#turn();
    }
    this.#running = undefined;
    if (!this.isClosed) this.#timer = setTimeout(this.wake, Math.min(pause, longestTimer));
  }
}
