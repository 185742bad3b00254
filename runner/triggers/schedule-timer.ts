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

/** Timers do not count the time that a machine sleeps, nor notice its clock being set. */
const calendarCheck = 60_000;

/** The scheduled runs of one flow, one at a time. */
export class Schedule {
  readonly #clock: Clock;
  #timing: Timing | undefined;
  #run: (() => Promise<unknown>) | undefined;
  #due: number | undefined;
  #runs = 0;
  #isRunning = false;
  #stopTimer: (() => void) | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get hasNoRuns(): boolean {
    return this.#runs === 0 && this.#due === undefined;
  }

  /** Goes on from where it paused, unless the timing has changed. `run` never rejects. */
  resume(timing: Timing, run: () => Promise<unknown>): void {
    if (timing.key !== this.#timing?.key) {
      this.#timing = timing;
      this.#runs = 0;
      this.#due = timing.first(this.#clock.now());
    }
    this.#run = run;
    this.#arm();
  }

  pause(keepsPlace: boolean): void {
    this.#stopTimer?.();
    this.#run = undefined;
    if (!keepsPlace) this.#timing = undefined;
  }

  #arm(): void {
    const [timing, run, due] = [this.#timing, this.#run, this.#due];
    if (!timing || !run || due === undefined || this.#isRunning) return;
    const wait = Math.max(due - this.#clock.now(), 0);
    this.#stopTimer = this.#clock.after(timing.followsCalendar ? Math.min(wait, calendarCheck) : wait, () => {
      if (timing.followsCalendar && this.#clock.now() < due) this.#arm();
      else void this.#fire(timing, run, due);
    });
  }

  async #fire(timing: Timing, run: () => Promise<unknown>, due: number): Promise<void> {
    const started = this.#clock.now();
    this.#runs++;
    this.#isRunning = true;
    await run();
    this.#isRunning = false;
    if (timing === this.#timing)
      this.#due = this.#runs === timing.repeat ? undefined : timing.next({ due, started, ended: this.#clock.now() });
    this.#arm();
  }
}
