import type { Step, StepKindName } from '../../language/flow/step.ts';
import type { ValueObject } from '../../language/values/value.ts';
import type { CompileContext } from './context.ts';
import type { Exit } from './exit.ts';
import type { Failure } from './failure.ts';
import type { Frame } from './frame.ts';
import type { MaybePromise } from './maybe-promise.ts';

/**
 * One attempt of a kind's own work. It gives the step's result if the kind has one, and throws a Failure.
 * When `frame.cancellation` fires, it must stop and reject with its reason at once.
 */
export type Work = (frame: Frame) => MaybePromise<ValueObject | FailedResult | Exit | undefined>;

/** What each module in runner/steps exports as `compile`. */
export type CompileWork<Kind extends StepKindName> = (
  fields: NonNullable<Step[Kind]>,
  context: CompileContext,
  step: Step,
) => MaybePromise<Work>;

/** A failure that comes with a result for handlers to read, such as an HTTP answer with a status of 400 or more. */
export class FailedResult {
  readonly result: ValueObject;
  readonly failure: Failure;

  constructor(result: ValueObject, failure: Failure) {
    this.result = result;
    this.failure = failure;
  }
}
