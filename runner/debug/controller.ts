import { isOn } from '../../language/flow/handler.ts';
import type { ModelNode } from '../../language/flow/model.ts';
import { isStep } from '../../language/flow/parts.ts';
import type { Failure } from '../engine/failure.ts';
import type { Frame } from '../engine/frame.ts';
import type { Generation } from '../engine/generation.ts';
import type { MaybePromise } from '../engine/maybe-promise.ts';
import type { Observer, Sent, Waypoint } from '../engine/observer.ts';
import type { FlowRequest } from '../engine/request.ts';
import type { Outcome } from '../engine/run-flow.ts';
import type { Breakpoints } from './breakpoints.ts';
import type { PausableClock } from './pausable-clock.ts';
import type { Recorder, TraceListener } from './recorder.ts';
import { endsStep, hasConsumer, isWorthStopping, type StepMode } from './stepping.ts';
import { Moment, type Thread } from './trace.ts';
import { momentAt, partAt } from './waypoints.ts';

export const failureFilters = {
  unhandled: 'Unhandled failures',
  handled: 'Handled failures',
  rollback: 'Rollbacks',
  deadLetter: 'Dead letters',
};
export type FailureFilter = keyof typeof failureFilters;

export interface Stop {
  readonly reason: 'breakpoint' | 'step' | 'pause' | 'entry' | 'exception';
  /** Missing when the user pauses a runner that has nothing to do. */
  readonly moment: Moment | undefined;
  readonly breakpoints?: readonly number[];
  readonly failure?: Failure;
  readonly filter?: FailureFilter;
}

interface Held {
  readonly moment: Moment;
  /** Says whether it stops, once it is its turn. Missing when that has been settled. */
  decide: (() => Stop | undefined) | undefined;
  release(): void;
}

/** How long, after a step, the other threads stay held, so that their breakpoints do not take the user elsewhere. */
const headStart = 300;

/** Decides where runs stop. A stop holds every thread at its next part, and the clock; the event loop stays free. */
export class Controller implements Observer, TraceListener {
  filters: ReadonlySet<string> = new Set();
  stopsOnEntry = false;
  /** Why everything is held, if it is. */
  stop: Stop | undefined;
  readonly #recorder: Recorder;
  readonly #breakpoints: Breakpoints;
  readonly #clock: PausableClock;
  readonly #stopped: (stop: Stop) => void;
  readonly #held = new Map<Thread, Held>();
  readonly #passing = new WeakSet<Moment>();
  #step: { readonly mode: StepMode; readonly from: Moment; message?: string } | undefined;
  #releaseTimer: NodeJS.Timeout | undefined;
  #isDetached = false;

  constructor(recorder: Recorder, breakpoints: Breakpoints, clock: PausableClock, stopped: (stop: Stop) => void) {
    this.#recorder = recorder;
    this.#breakpoints = breakpoints;
    this.#clock = clock;
    this.#stopped = stopped;
    recorder.listeners.push(this);
  }

  /** Where a thread stands. One that is not held is waiting inside that part, for I/O or for its items. */
  momentOf(thread: Thread): Moment | undefined {
    return this.#held.get(thread)?.moment ?? thread.current;
  }

  get threads(): Thread[] {
    return [...new Set([...this.#held.keys(), ...this.#recorder.liveThreads])];
  }

  pause(): void {
    if (this.stop) return;
    const [thread] = this.#recorder.liveThreads;
    this.#stopAll({ reason: 'pause', moment: thread && this.momentOf(thread) });
  }

  /** Lets everything go on. With a step, its thread goes first. */
  resume(step?: { readonly mode: StepMode; readonly from: Moment }): void {
    this.#step = step;
    // From a waypoint, the next step is wherever its message goes.
    const passed = step && this.#passing.has(step.from) && step.from.frame.run.request.message?.id;
    if (step && typeof passed === 'string') this.#step = { ...step, message: passed };
    this.stop = undefined;
    this.#clock.resume();
    const first = step && this.#held.get(step.from.thread);
    if (!first) return this.#releaseAll();
    this.#held.delete(step.from.thread);
    first.release();
    this.#releaseTimer = setTimeout(() => this.#releaseAll(), headStart);
  }

  /** Never stops again. */
  detach(): void {
    this.#isDetached = true;
    this.resume();
  }

  arrived(moment: Moment): MaybePromise<void> {
    return this.#hold(moment, () => this.#reasonToStop(moment));
  }

  passing(waypoint: Waypoint, generation: Generation, message: FlowRequest): MaybePromise<void> {
    const part = partAt(waypoint);
    const mayStop = this.stop || this.#step || this.stopsOnEntry || this.#breakpoints.at(part).length > 0;
    if (this.#isDetached || !mayStop) return undefined;
    return momentAt(part, generation, message).then(async (moment) => {
      this.#passing.add(moment);
      await this.arrived(moment);
      moment.thread.hasEnded = true;
      for (const listener of this.#recorder.listeners) listener.threadEnded?.(moment.thread);
    });
  }

  /** Stepping into a `publish` goes on in the run that consumes its message, if this runner has one for it. */
  sending(moment: Moment, { send }: Sent): void {
    const step = this.#step;
    if (step?.mode === 'in' && step.from === moment && send && hasConsumer(moment.frame.run.generation, send))
      step.message = send.message.id;
  }

  left(moment: Moment): void {
    if (moment.failure && this.#step?.from === moment) delete this.#step.message;
  }

  threadEnded(thread: Thread): void {
    if (this.#step?.from.thread === thread && !this.stop) this.#releaseAll();
  }

  failed(frame: Frame, failure: Failure, isHandled: boolean): MaybePromise<void> {
    if (this.filters.size === 0) return undefined;
    const { current } = this.#recorder.threadOf(frame);
    const taker = isHandled
      ? undefined
      : current?.caller?.stack.map(({ part }) => part).find((part) => mayTake(part, failure));
    // A step further out will say so itself if its handler takes the failure, but a tolerant split will not.
    if (taker && isStep(taker) && taker.handlers) return undefined;
    return this.#stopFor(isHandled || taker ? 'handled' : 'unhandled', frame, failure);
  }

  rolledBack(frame: Frame, failure: Failure): MaybePromise<void> {
    return this.#stopFor('rollback', frame, failure);
  }

  deadLettered({ frame, failure }: Outcome): MaybePromise<void> {
    return failure && this.#stopFor('deadLetter', frame, failure);
  }

  #stopFor(filter: FailureFilter, frame: Frame, failure: Failure): MaybePromise<void> {
    if (!this.filters.has(filter)) return undefined;
    const thread = this.#recorder.threadOf(frame);
    const part = failure.facts.at ?? frame.flow.model;
    const { current } = thread;
    const moment = current?.part === part ? current : new Moment(part, frame, thread, current);
    return this.#hold(moment, () => ({ reason: 'exception', moment, failure, filter }));
  }

  #reasonToStop(moment: Moment): Stop | undefined {
    const breakpoints = this.#breakpoints.hit(moment.part, moment.frame);
    if (breakpoints) return { reason: 'breakpoint', moment, breakpoints };
    if (this.stopsOnEntry && isWorthStopping(moment)) {
      this.stopsOnEntry = false;
      return { reason: 'entry', moment };
    }
    const step = this.#step;
    if (!step) return undefined;
    const ends =
      step.message === undefined
        ? endsStep(step.mode, step.from, moment, ({ thread }) => thread.hasEnded)
        : moment.frame.run.request.message?.id === step.message && isWorthStopping(moment);
    return ends ? { reason: 'step', moment } : undefined;
  }

  #hold(moment: Moment, decide: () => Stop | undefined): MaybePromise<void> {
    if (this.#isDetached) return undefined;
    const stop = this.stop ? undefined : decide();
    if (!stop && !this.stop) return undefined;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#held.set(moment.thread, { moment, decide: stop ? undefined : decide, release: resolve });
    if (stop) this.#stopAll(stop);
    // A flow test's virtual time must stand still too.
    return moment.frame.run.generation.runtime.clock.hold(promise);
  }

  #stopAll(stop: Stop): void {
    clearTimeout(this.#releaseTimer);
    this.stop = stop;
    this.#step = undefined;
    this.#clock.pause();
    this.#stopped(stop);
  }

  #releaseAll(): void {
    clearTimeout(this.#releaseTimer);
    for (const [thread, held] of this.#held) {
      const stop = this.#isDetached ? undefined : held.decide?.();
      held.decide = undefined;
      if (stop) return this.#stopAll(stop);
      this.#held.delete(thread);
      held.release();
    }
  }
}

/** Whether a step around the one that failed has a way to go on. */
function mayTake(part: ModelNode, { facts }: Failure): boolean {
  if (!isStep(part)) return false;
  const tolerated = (part.split ?? part.fanOut)?.maxFailures;
  return Boolean(tolerated) || (part.handlers ?? []).some((handler) => isOn(handler, facts.kind));
}
