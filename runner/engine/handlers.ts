import type { Handler } from '../../language/flow/handler.ts';
import type { Step } from '../../language/flow/step.ts';
import { fieldOf } from '../../language/values/objects.ts';
import type { Value } from '../../language/values/value.ts';
import { breathe, sleep } from './clock.ts';
import { compileHandler, type CompiledHandler, type Ending } from './compile-handler.ts';
import type { CompileContext } from './context.ts';
import { Exit, type Runnable } from './exit.ts';
import { asFailure, downstreamFailure, type Failure } from './failure.ts';
import type { Frame } from './frame.ts';
import { again, always, andThen, attempt, repeat, type MaybePromise } from './maybe-promise.ts';
import type { Attempt } from './step-attempt.ts';
import { FailedResult } from './step-work.ts';
import { withTransaction } from './transaction-scopes.ts';

export interface Handled {
  readonly attempt: Attempt;
  readonly handlers: readonly Handler[];
  readonly transaction?: Step['transaction'];
  /** Gives a failure its place. */
  locate(error: unknown): Failure;
}

/** One visit to a step, across its retries. */
interface Visit {
  readonly tries: Map<CompiledHandler, number>;
  retries: number;
  /** The frame's, when the step began. */
  readonly last: Value;
  readonly departures: number;
  /** The step's params, when the attempt began. */
  params: readonly Value[];
  result: Value;
  status: number | undefined;
  /** The retry that the attempt's result called for. */
  retry?: CompiledHandler | undefined;
}

/** Thrown through the attempt's transaction, so that a retry on a value undoes its work too. */
const retryWanted = downstreamFailure('status', 'The step is being retried.');

/** Runs attempts and handlers in the order that the language gives: retries, then every `set`, then the rest. */
export async function compileHandled(
  { attempt: step, handlers, transaction, locate }: Handled,
  context: CompileContext,
): Promise<Runnable> {
  const all: CompiledHandler[] = [];
  for (const handler of handlers) all.push(await compileHandler(handler, context));
  const retries = all.filter(({ model }) => model.retry);
  const others = [...all.filter(({ model }) => model.set), ...all.filter(({ model }) => !model.set && !model.retry)];
  const onStatus = others.filter(({ model }) => model.status);
  const { clock, observer } = context.runtime;

  function tryOnce(frame: Frame, visit: Visit): MaybePromise<Exit | undefined> {
    return andThen(step.work(frame), (outcome) => {
      if (outcome instanceof Exit) return outcome;
      visit.result = (outcome instanceof FailedResult ? outcome.result : outcome) ?? null;
      const status = fieldOf(visit.result, 'status');
      visit.status = typeof status === 'number' ? status : undefined;
      step.keep(frame, visit.result);
      const ending = { status: visit.status, failure: undefined };
      step.readParams(frame, visit.result, outcome instanceof FailedResult);
      if (outcome instanceof FailedResult) takeStatus(frame, ending, outcome.failure);
      else step.set(frame);

      visit.retry = retryFor(frame, visit, ending);
      if (visit.retry) throw retryWanted;
      const matches = (handler: CompiledHandler) => handler.matches(frame, ending);
      if (retries.some(matches) && !others.some(matches)) {
        throw downstreamFailure('status', `The retry's condition still held after ${visit.retries + 1} attempts.`);
      }
      return undefined;
    });
  }

  /** Fails unless a `status` handler takes the answer. Its `when` may read the step's `set`, which a failure must not leave behind. */
  function takeStatus(frame: Frame, ending: Ending, failure: Failure): void {
    // A SOAP fault may come with a 200, and a handler for that status does not mean to accept it.
    if ((ending.status ?? 400) < 400 || !onStatus.some((handler) => handler.fits(ending))) throw failure;
    const before = frame.variables.slice();
    step.set(frame);
    if (onStatus.some((handler) => handler.matches(frame, ending))) return;
    frame.variables = before;
    throw failure;
  }

  function retryFor(frame: Frame, visit: Visit, ending: Ending): CompiledHandler | undefined {
    return retries.find((handler) => (visit.tries.get(handler) ?? 0) < handler.count && handler.matches(frame, ending));
  }

  async function retryWith(handler: CompiledHandler, frame: Frame, visit: Visit): Promise<typeof again> {
    const tries = visit.tries.get(handler) ?? 0;
    await handler.act(frame);
    const delay = handler.delay(frame, tries);
    await (delay > 0 ? sleep(clock, delay, frame.cancellation) : breathe(clock));
    frame.cancellation.throwIfCancelled();
    visit.tries.set(handler, tries + 1);
    visit.retries++;
    // The next attempt sends what this one did, and not its answer.
    frame.last = visit.last;
    return again;
  }

  async function afterFailure(frame: Frame, visit: Visit, error: unknown): Promise<Exit | undefined | typeof again> {
    if (error === retryWanted && visit.retry) return retryWith(visit.retry, frame, visit);
    // Handlers are not asked about a cancellation from outside the step.
    if (frame.cancellation.reason) throw error;
    const isNew = !asFailure(error).facts.at;
    const failure = (frame.error = frame.withSent(locate(error), visit.departures));
    const { kind, status, answered } = failure.facts;
    const ending = { failure, status: visit.status ?? (kind === 'stop' ? status : answered) };
    step.keep(frame, visit.result);
    step.readParams(frame, visit.result, true);

    const retry = retryFor(frame, visit, ending);
    const isHandled = Boolean(retry) || others.some((handler) => handler.matches(frame, ending));
    if (isNew || isHandled) await observer?.failed?.(frame, failure, isHandled);
    if (!isHandled) throw failure;
    frame.logFailure(retry ? 'warn' : 'debug', retry ? 'Retrying after a failure' : 'Handled a failure', failure);
    if (!retry) return applyOthers(frame, ending);
    await retryWith(retry, frame, visit);
    // A failure nulls the params, and the request may be made from one, such as a page's cursor.
    for (const [index, slot] of step.paramSlots.entries()) frame.assign(slot, visit.params[index]!);
    return again;
  }

  function applyOthers(frame: Frame, ending: Ending): MaybePromise<Exit | undefined> {
    let index = 0;
    return repeat<Exit | undefined>(() => {
      const handler = others[index++];
      if (!handler) return undefined;
      return handler.matches(frame, ending) ? andThen(handler.act(frame), (exit) => exit ?? again) : again;
    });
  }

  return (frame) => {
    const { retries: outerRetries, error: outerError, last, departures } = frame;
    const visit: Visit = {
      tries: new Map(),
      retries: 0,
      last,
      departures,
      params: [],
      result: null,
      status: undefined,
    };
    const transacted = withTransaction(transaction, true, () => tryOnce(frame, visit));
    const turn = () => {
      if (retries.length > 0) {
        frame.retries = visit.retries;
        visit.params = step.paramSlots.map((slot) => frame.variables[slot] ?? null);
      }
      frame.error = outerError;
      visit.result = null;
      visit.status = undefined;
      return attempt<Exit | undefined, Exit | undefined | typeof again>(
        () => transacted(frame),
        (exit) => exit ?? applyOthers(frame, { status: visit.status, failure: undefined }),
        (error) => afterFailure(frame, visit, error),
      );
    };
    return always(
      () => repeat(turn),
      () => {
        frame.retries = outerRetries;
        frame.error = outerError;
      },
    );
  };
}
