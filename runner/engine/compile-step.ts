import type { ModelNode } from '../../language/flow/model.ts';
import type { Step } from '../../language/flow/step.ts';
import { startAsync } from './async-step.ts';
import type { CompileContext } from './context.ts';
import { Exit, type Runnable } from './exit.ts';
import { asFailure, type Failure } from './failure.ts';
import { compileHandled } from './handlers.ts';
import type { Frame } from './frame.ts';
import { andThen, attempt, type MaybePromise } from './maybe-promise.ts';
import { observedPart } from './observed.ts';
import { compileAttempt, type Attempt } from './step-attempt.ts';
import { FailedResult } from './step-work.ts';
import { withTransaction } from './transaction-scopes.ts';

export async function compileStep(step: Step, context: CompileContext): Promise<Runnable> {
  const tried = await compileTries(step, await compileAttempt(step, context), context);
  const located = (work: Runnable) => withPlace(step, step.id, context, work);
  const alone = located(tried);
  const run: Runnable = step.async ? (frame) => startAsync(frame, alone) : alone;
  const when = step.when && context.condition(step.when);
  return observedPart(
    context.runtime.observer,
    step,
    when ? located((frame) => (when(frame) ? run(frame) : undefined)) : run,
  );
}

async function compileTries(step: Step, pieces: Attempt, context: CompileContext): Promise<Runnable> {
  const { handlers, transaction } = step;
  if (handlers?.length)
    return compileHandled({ attempt: pieces, handlers, transaction, locate: locator(step, step.id) }, context);
  // With no handlers, a failure is undone by whoever takes it. SQL has its own savepoint so that parallel items take turns.
  return withTransaction(transaction, step.sql !== undefined, (frame) =>
    andThen(pieces.work(frame), (outcome) => {
      if (outcome instanceof Exit) return outcome;
      const result = (outcome instanceof FailedResult ? outcome.result : outcome) ?? null;
      pieces.keep(frame, result);
      // A failed answer's params are read too, so that the log masks those that are secret.
      pieces.readParams(frame, result, outcome instanceof FailedResult);
      if (outcome instanceof FailedResult) throw outcome.failure;
      pieces.set(frame);
      return undefined;
    }),
  );
}

/** A failure belongs to the innermost part that it arose in, and to the innermost step around it that has an id. */
export function locator(part: ModelNode, id: string | undefined): (error: unknown) => Failure {
  return (error) => {
    const failure = asFailure(error);
    const { at, step } = failure.facts;
    return at && (step || !id) ? failure : failure.with({ at: at ?? part, step: step ?? id });
  };
}

export function withPlace<T>(
  part: ModelNode,
  id: string | undefined,
  context: CompileContext,
  work: (frame: Frame) => MaybePromise<T>,
): (frame: Frame) => MaybePromise<T> {
  const locate = locator(part, id);
  const { observer } = context.runtime;
  return (frame) => {
    const { departures } = frame;
    return attempt(
      () => work(frame),
      (value) => value,
      (error) => {
        const isNew = !asFailure(error).facts.at && !frame.cancellation.reason;
        const failure = isNew ? frame.withSent(locate(error), departures) : locate(error);
        return andThen(isNew ? observer?.failed?.(frame, failure, false) : undefined, () => {
          throw failure;
        });
      },
    );
  };
}
