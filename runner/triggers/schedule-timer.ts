import type { Clock } from '../engine/clock.ts';

/** When a flow runs. Each function gives an instant, or nothing if there are no more runs. */
export interface Timing {
  /** The same for timings that were written alike. */
  readonly key: string;
  /** How many runs in all; 0 is for ever. */
  readonly repeat: number;
  readonly followsCalendar: boolean;
  first(now: number): number | undefined;
  next(last: { readonly due: number; readonly started: number; readonly ended: number }): number | undefined;
}

/** Where a schedule stands. */
export interface Turn {
  /** Missing when there are no more runs. */
  readonly due: number | undefined;
  readonly runs: number;
  /** Puts off a turn that could not be taken. */
  readonly notBefore?: number;
}

/** Takes a turn that is due, and gives the next. It never rejects. */
export type TakeTurn = (turn: Turn & { due: number }) => Promise<Turn>;

export function nextTurn(timing: Timing, { due, runs }: Turn & { due: number }, started: number, ended: number): Turn {
  return { runs: runs + 1, due: runs + 1 === timing.repeat ? undefined : timing.next({ due, started, ended }) };
}

/** Timers do not count the time that a machine sleeps, nor notice its clock being set. */
const calendarCheck = 60_000;

/** The scheduled runs of one flow, one at a time. */
export class Schedule {
  readonly #clock: Clock;
  #timing: Timing | undefined;
  #take: TakeTurn | undefined;
  #turn: Turn = { due: undefined, runs: 0 };
  #isRunning = false;
  #stopTimer: (() => void) | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get hasNoRuns(): boolean {
    return this.#turn.runs === 0 && this.#turn.due === undefined;
  }

  /** Goes on from where it paused, unless the timing has changed. */
  resume(timing: Timing, take: TakeTurn): void {
    if (timing.key !== this.#timing?.key) {
      this.#timing = timing;
      this.#turn = { due: timing.first(this.#clock.now()), runs: 0 };
    }
    this.#take = take;
    this.#arm();
  }

  pause(keepsPlace: boolean): void {
    this.#stopTimer?.();
    this.#take = undefined;
    if (!keepsPlace) this.#timing = undefined;
  }

  #arm(): void {
    const [timing, take] = [this.#timing, this.#take];
    const { due, runs, notBefore = 0 } = this.#turn;
    if (!timing || !take || due === undefined || this.#isRunning) return;
    const wait = Math.max(Math.max(due, notBefore) - this.#clock.now(), 0);
    this.#stopTimer = this.#clock.after(timing.followsCalendar ? Math.min(wait, calendarCheck) : wait, () => {
      if (timing.followsCalendar && this.#clock.now() < due) this.#arm();
      else void this.#fire(timing, () => take({ due, runs }));
    });
  }

  async #fire(timing: Timing, take: () => Promise<Turn>): Promise<void> {
    this.#isRunning = true;
    const next = await take();
    this.#isRunning = false;
    if (timing === this.#timing) this.#turn = next;
    this.#arm();
  }
}
