import type { ModelNode } from '../../language/flow/model.ts';
import type { Step } from '../../language/flow/step.ts';
import { asFailure, type Failure } from '../engine/failure.ts';
import type { Frame } from '../engine/frame.ts';
import { attempt, type MaybePromise } from '../engine/maybe-promise.ts';
import type { Answer, Observer, Sent } from '../engine/observer.ts';
import type { Outcome } from '../engine/run-flow.ts';
import { bytesOf, Moment, RunTrace, Thread, type Exchange } from './trace.ts';

/** Hears of what the recorder keeps, as it happens. */
export interface TraceListener {
  runStarted?(trace: RunTrace): void;
  runEnded?(trace: RunTrace): void;
  threadEnded?(thread: Thread): void;
  /** A promise holds the thread. */
  arrived?(moment: Moment): MaybePromise<void>;
  left?(moment: Moment): void;
  sending?(moment: Moment, sent: Sent): void;
}

/** Follows each run's threads and keeps its trace. */
export class Recorder implements Observer {
  listeners: TraceListener[] = [];
  /** Not a Set: the tables that one outgrows would keep every run alive until a full garbage collection. */
  #threads: Thread[] = [];
  #ended = 0;

  get liveThreads(): Thread[] {
    return this.#threads.filter(({ hasEnded }) => !hasEnded);
  }

  threadOf({ thread }: Frame): Thread {
    if (!(thread instanceof Thread)) throw new Error('A frame ran without having started.');
    return thread;
  }

  frameStarted(frame: Frame): void {
    const outer = frame.parent && this.threadOf(frame.parent);
    const staysOnThread = frame.kind === 'call' || frame.kind === 'handover';
    const thread =
      outer && staysOnThread ? outer : new Thread(outer?.trace ?? new RunTrace(frame), frame, outer?.current);
    frame.thread = thread;
    if (thread !== outer) this.#threads.push(thread);
    if (!outer) for (const listener of this.listeners) listener.runStarted?.(thread.trace);
  }

  frameEnded(frame: Frame, failure: Failure | undefined): void {
    const thread = this.threadOf(frame);
    if (thread.frame !== frame) return;
    thread.hasEnded = true;
    if (++this.#ended * 2 >= this.#threads.length) [this.#threads, this.#ended] = [this.liveThreads, 0];
    if (frame.kind === 'async' && thread.origin) finish(thread.origin, frame, failure);
    for (const listener of this.listeners) listener.threadEnded?.(thread);
  }

  runEnded(outcome: Outcome): void {
    const { trace } = this.threadOf(outcome.frame);
    trace.outcome = outcome;
    trace.endedAt = outcome.frame.run.generation.runtime.clock.now();
    trace.bytes += outcome.reply.body?.data.length ?? 0;
    for (const listener of this.listeners) listener.runEnded?.(trace);
  }

  before(frame: Frame, part: ModelNode): MaybePromise<void> {
    const thread = this.threadOf(frame);
    const moment = (thread.current = new Moment(part, frame, thread, thread.current));
    thread.first ??= part;
    thread.trace.add(moment);
    let held: MaybePromise<void> = undefined;
    for (const listener of this.listeners) held = listener.arrived?.(moment) ?? held;
    return held;
  }

  after(frame: Frame, _: ModelNode, failure: Failure | undefined): void {
    const thread = this.threadOf(frame);
    const moment = thread.current;
    if (!moment) return;
    thread.current = moment.caller;
    finish(moment, frame, failure);
    for (const listener of this.listeners) listener.left?.(moment);
  }

  attemptStarted(frame: Frame): void {
    const { current } = this.threadOf(frame);
    if (current) current.attempts++;
  }

  io(frame: Frame, _: Step, sent: Sent, perform: () => MaybePromise<Answer>): MaybePromise<Answer> {
    const { current: moment, trace } = this.threadOf(frame);
    if (!moment) return perform();
    const exchange: Exchange = { sent };
    const exchanges = (moment.exchanges ??= []);
    // A step may retry for ever: its first tries and its latest say enough.
    const [replaced] = exchanges.splice(mostExchanges - 1, 1, exchange);
    if (replaced) trace.bytes -= bytesOf(replaced);
    for (const listener of this.listeners) listener.sending?.(moment, sent);
    return attempt(
      perform,
      (answer) => {
        exchange.answer = answer;
        trace.bytes += bytesOf(exchange);
        return answer;
      },
      (error) => {
        exchange.failure = asFailure(error);
        trace.bytes += bytesOf(exchange);
        throw error;
      },
    );
  }
}

const mostExchanges = 20;

function finish(moment: Moment, frame: Frame, failure: Failure | undefined): void {
  moment.endedAt = frame.run.generation.runtime.clock.now();
  moment.failure = failure ?? moment.failure;
  moment.variablesAfter = frame.variables.slice();
  if (frame.last !== moment.state.last) moment.result = frame.last;
}
