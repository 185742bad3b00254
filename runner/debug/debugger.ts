import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { Breakpoints, type BreakpointState } from './breakpoints.ts';
import type { Connection, RequestHandlers } from './connection.ts';
import { Controller, failureFilters, type Stop } from './controller.ts';
import { Inspection } from './inspection.ts';
import { Navigator } from './navigator.ts';
import { PausableClock } from './pausable-clock.ts';
import type { Recorder } from './recorder.ts';
import type { StepMode } from './stepping.ts';
import type { Thread } from './trace.ts';

export const capabilities: Dap.Capabilities = {
  supportsConfigurationDoneRequest: true,
  supportsConditionalBreakpoints: true,
  supportsHitConditionalBreakpoints: true,
  supportsLogPoints: true,
  supportsStepBack: true,
  supportsSetVariable: true,
  supportsEvaluateForHovers: true,
  supportsClipboardContext: true,
  supportsCompletionsRequest: true,
  completionTriggerCharacters: ['.'],
  supportsExceptionInfoRequest: true,
  supportsDelayedStackTraceLoading: true,
  exceptionBreakpointFilters: Object.entries(failureFilters).map(([filter, label]) => ({ filter, label })),
};

/** DAP needs a thread to pause, even while no run is in flight. */
const runnerThread = { id: 1, name: 'Runner' };
const mostThreads = 200;

/** The requests and events of stopping, stepping and looking. */
export class Debugger {
  readonly clock = new PausableClock();
  readonly controller: Controller;
  readonly #connection: Connection;
  readonly #breakpoints = new Breakpoints();
  readonly #navigator: Navigator;
  readonly #inspection: Inspection;
  /** Only threads that were there at a stop are announced: a split may have a hundred thousand. */
  readonly #announced = new Map<number, Thread>();

  constructor(connection: Connection, recorder: Recorder) {
    this.#connection = connection;
    this.#inspection = new Inspection(connection.base);
    this.controller = new Controller(recorder, this.#breakpoints, this.clock, (stop) =>
      this.#stopped(stop.moment?.thread, stop),
    );
    this.#navigator = new Navigator(this.controller, this.#breakpoints, (thread, stop) => this.#stopped(thread, stop));
    recorder.listeners.push({ threadEnded: (thread) => this.#forget(thread) });
    connection.handle({ ...this.#inspection.handlers, ...this.#handlers() });
  }

  async rebindBreakpoints(): Promise<void> {
    for (const state of await this.#breakpoints.rebind())
      this.#connection.notify('breakpoint', { reason: 'changed', breakpoint: this.#forClient(state) });
  }

  #handlers(): RequestHandlers {
    const forward = (mode?: StepMode) => (args: { threadId: number }) => {
      if (this.controller.stop)
        this.#afterAnswering(() => this.#navigator.forward(this.#announced.get(args.threadId), mode));
      return { allThreadsContinued: true };
    };
    const backward = (toBreakpoint: boolean) => (args: { threadId: number }) => {
      const thread = this.#announced.get(args.threadId);
      if (!thread || !this.controller.stop || !this.controller.momentOf(thread))
        throw new Error('Only a stopped run can step back.');
      this.#afterAnswering(() => this.#navigator.backward(thread, toBreakpoint));
    };
    return {
      setBreakpoints: async ({ source, breakpoints = [] }: Dap.SetBreakpointsArguments) => {
        const asked = breakpoints.map((each) => ({ ...each, line: each.line - this.#connection.base.line }));
        const states = await this.#breakpoints.set(source.path ?? '', asked);
        return { breakpoints: states.map((state) => this.#forClient(state)) };
      },
      setExceptionBreakpoints: ({ filters }: Dap.SetExceptionBreakpointsArguments) => {
        this.controller.filters = new Set(filters);
      },
      threads: () => ({ threads: this.#threads() }),
      stackTrace: ({ threadId, startFrame = 0, levels }: Dap.StackTraceArguments) => {
        const thread = this.#announced.get(threadId);
        const view = thread && this.controller.stop && this.#navigator.viewOf(thread);
        const frames = view?.moment ? this.#inspection.stackOf(view.moment, view.isPast) : [];
        return {
          stackFrames: frames.slice(startFrame, levels ? startFrame + levels : undefined),
          totalFrames: frames.length,
        };
      },
      exceptionInfo: () => this.#exceptionInfo(),
      pause: () => this.#afterAnswering(() => this.controller.pause()),
      continue: forward(),
      next: forward('over'),
      stepIn: forward('in'),
      stepOut: forward('out'),
      stepBack: backward(false),
      reverseContinue: backward(true),
    };
  }

  /** The client takes a response to mean "running", so the next stop must come after it. */
  #afterAnswering(move: () => void): void {
    setImmediate(() => {
      this.#inspection.moveTo(undefined, false);
      move();
      for (const thread of this.#announced.values()) if (thread.hasEnded) this.#forget(thread);
    });
  }

  #threads(): Dap.Thread[] {
    const { stop, threads } = this.controller;
    if (stop) for (const thread of threads.slice(0, mostThreads)) this.#announce(thread);
    const listed = [...this.#announced.values()].toSorted((a, b) => a.id - b.id).map(({ id, name }) => ({ id, name }));
    return stop?.moment ? listed : [runnerThread, ...listed];
  }

  #announce(thread: Thread): void {
    if (this.#announced.has(thread.id)) return;
    this.#announced.set(thread.id, thread);
    this.#connection.notify('thread', { reason: 'started', threadId: thread.id });
  }

  #forget(thread: Thread): void {
    if (this.controller.stop?.moment?.thread === thread || !this.#announced.delete(thread.id)) return;
    this.#connection.notify('thread', { reason: 'exited', threadId: thread.id });
  }

  #stopped(thread: Thread | undefined, { reason, moment, breakpoints, failure }: Stop): void {
    if (thread) this.#announce(thread);
    this.#inspection.moveTo(moment, thread !== undefined && this.#navigator.viewOf(thread).isPast);
    this.#connection.notify('stopped', {
      reason,
      threadId: thread?.id ?? runnerThread.id,
      allThreadsStopped: true,
      hitBreakpointIds: breakpoints,
      text: failure?.facts.code,
    });
  }

  #exceptionInfo(): Dap.ExceptionInfoResponse['body'] {
    const { failure, filter, moment } = this.controller.stop ?? {};
    if (!failure || !moment) throw new Error('The run did not stop for a failure.');
    const outcome = filter === 'rollback' ? 'Rolled back. ' : filter === 'deadLetter' ? 'Dead-lettered. ' : '';
    const description = moment.frame.run.mask(`${outcome}${failure.facts.detail}`);
    return { exceptionId: failure.facts.code, description, breakMode: filter === 'unhandled' ? 'unhandled' : 'always' };
  }

  #forClient(state: BreakpointState): Dap.Breakpoint {
    return { ...state, line: state.line + this.#connection.base.line };
  }
}
