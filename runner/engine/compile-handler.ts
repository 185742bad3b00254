import { isOn, statusMatcher, type Handler } from '../../language/flow/handler.ts';
import { approximate } from '../../language/values/numbers.ts';
import type { Numeric } from '../../language/values/value.ts';
import { compileGoto } from '../steps/goto.ts';
import { compileStop } from '../steps/stop.ts';
import type { CompileContext, Compiled } from './context.ts';
import { Exit, type Runnable } from './exit.ts';
import { asFailure, type Failure } from './failure.ts';
import type { Frame } from './frame.ts';
import { attempt } from './maybe-promise.ts';
import { observedPart } from './observed.ts';
import { compileSteps } from './sequence.ts';

/** How an attempt ended, as far as handlers' conditions go. */
export interface Ending {
  readonly status: number | undefined;
  readonly failure: Failure | undefined;
}

export interface CompiledHandler {
  readonly model: Handler;
  /** Whether its `status` and `on` hold. */
  fits(ending: Ending): boolean;
  /** Whether all its conditions hold. */
  matches(frame: Frame, ending: Ending): boolean;
  readonly act: Runnable;
  /** For a `retry`: how many tries it has, and the wait after it has used `tries`. */
  readonly count: number;
  delay(frame: Frame, tries: number): number;
}

export async function compileHandler(model: Handler, context: CompileContext): Promise<CompiledHandler> {
  const { on, retry } = model;
  const when = model.when && context.condition(model.when);
  const isStatus = model.status && statusMatcher(model.status);
  const firstDelay: Compiled<number | undefined> | undefined = retry && context.computed(retry, 'delay');

  function fits({ status, failure }: Ending): boolean {
    if (isStatus && (status === undefined || !isStatus(status))) return false;
    if (!failure) return !on;
    return on ? isOn(model, failure.facts.kind) : Boolean(retry && isStatus);
  }

  return {
    model,
    fits,
    matches: (frame, ending) => fits(ending) && (!when || when(frame)),
    act: observedPart(context.runtime.observer, model, await compileAction(model, context)),
    count: retry?.count === 'forever' ? Infinity : (retry?.count ?? 0),
    delay: (frame, tries) => (retry ? backedOff(firstDelay?.(frame) ?? 0, retry, tries) : 0),
  };
}

/** The wait before a new try, when `tries` have been used. Retries and redeliveries share it. */
export function backedOff(
  delay: number,
  { backoff, maxDelay = Infinity }: { backoff: Numeric; maxDelay?: number | undefined },
  tries: number,
): number {
  return delay && Math.min(delay * approximate(backoff) ** tries, maxDelay, Number.MAX_SAFE_INTEGER);
}

async function compileAction(model: Handler, context: CompileContext): Promise<Runnable> {
  if (model.goto !== undefined) return routing(model, compileGoto(model.goto, context));
  if (model.stop) return routing(model, compileStop(model.stop, context));
  if (model.steps) return routing(model, await compileSteps(model.steps, context));
  const set = context.assignments(model.set);
  return (frame) => void set(frame);
}

/** Marks a handler's `goto` or `stop` as such, since the async steps that it skips still start. */
function routing(model: Handler, action: Runnable): Runnable {
  return (frame) =>
    attempt(
      () => action(frame),
      (exit) => exit && new Exit(exit.to, exit.target, true),
      (error) => {
        const failure = asFailure(error);
        throw failure.facts.kind === 'stop'
          ? failure.with({ byHandler: true, at: failure.facts.at ?? model })
          : failure;
      },
    );
}
