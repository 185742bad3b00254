import type { Breakpoints } from './breakpoints.ts';
import type { Controller, Stop } from './controller.ts';
import { endsStep, isWorthStopping, lineOf, type StepMode } from './stepping.ts';
import type { Moment, Thread } from './trace.ts';

/** Moves a stopped thread backwards and forwards. In the past it only shows what was recorded; past the present, it runs. */
export class Navigator {
  readonly #controller: Controller;
  readonly #breakpoints: Breakpoints;
  readonly #stopped: (thread: Thread, stop: Stop) => void;
  readonly #past = new Map<Thread, Moment>();

  constructor(controller: Controller, breakpoints: Breakpoints, stopped: (thread: Thread, stop: Stop) => void) {
    this.#controller = controller;
    this.#breakpoints = breakpoints;
    this.#stopped = stopped;
  }

  /** What the user is looking at on a thread. */
  viewOf(thread: Thread): { readonly moment: Moment | undefined; readonly isPast: boolean } {
    const past = this.#past.get(thread);
    return { moment: past ?? this.#controller.momentOf(thread), isPast: past !== undefined };
  }

  /** With no mode, it goes to the next breakpoint. */
  forward(thread: Thread | undefined, mode?: StepMode): void {
    const live = thread && this.#controller.momentOf(thread);
    const from = thread && this.#past.get(thread);
    if (live && from) {
      const line = lineOf(live);
      const ahead = line.slice(line.indexOf(from) + 1);
      const next = ahead.find(
        (moment) => this.#isAtBreakpoint(moment) || (mode && endsStep(mode, from, moment, () => true)),
      );
      if (next || mode) return this.#show(thread, next ?? live, live, mode ? 'step' : 'breakpoint');
    }
    this.#past.clear();
    // With no run to step in, a step stops at whatever runs next.
    if (mode && !live) this.#controller.stopsOnEntry = true;
    this.#controller.resume(mode && live && { mode, from: live });
  }

  /** One step back, or back to the last breakpoint. It goes no further than the first moment that was kept. */
  backward(thread: Thread, toBreakpoint: boolean): void {
    const live = this.#controller.momentOf(thread);
    if (!live) throw new Error('This run has not taken a step yet.');
    const from = this.#past.get(thread) ?? live;
    const line = lineOf(live);
    const behind = line.slice(0, line.indexOf(from));
    const found = behind.findLast((moment) =>
      toBreakpoint ? this.#isAtBreakpoint(moment) : moment.depth <= from.depth && isWorthStopping(moment),
    );
    this.#show(
      thread,
      found ?? behind.find(isWorthStopping) ?? from,
      live,
      found && toBreakpoint ? 'breakpoint' : 'step',
    );
  }

  #isAtBreakpoint(moment: Moment): boolean {
    return this.#breakpoints.wouldStop(moment.part, moment.pastFrame);
  }

  #show(thread: Thread, moment: Moment, live: Moment, reason: Stop['reason']): void {
    if (moment === live) this.#past.delete(thread);
    else this.#past.set(thread, moment);
    this.#stopped(thread, { reason, moment });
  }
}
