import type { ModelNode } from '../../language/flow/model.ts';
import { asFailure, type Failure } from './failure.ts';
import type { Frame } from './frame.ts';
import { andThen, attempt, type MaybePromise } from './maybe-promise.ts';
import type { Observer } from './observer.ts';

type Work<T> = (frame: Frame) => MaybePromise<T>;

/** Tells the observer, if there is one, of each time that a part of a flow runs. */
export function observedPart<T>(observer: Observer | undefined, part: ModelNode, work: Work<T>): Work<T> {
  if (!observer?.before && !observer?.after) return work;
  return (frame) =>
    reportingEnd(
      () =>
        andThen(observer.before?.(frame, part), () => {
          // The run may have been given up while the observer held it.
          frame.cancellation.throwIfCancelled();
          return work(frame);
        }),
      (failure) => observer.after?.(frame, part, failure),
    );
}

/** Runs a new frame's work. */
export function inFrame<T>(frame: Frame, work: Work<T>): MaybePromise<T> {
  const { observer } = frame.run.generation.runtime;
  if (!observer) return work(frame);
  observer.frameStarted?.(frame);
  return reportingEnd(
    () => work(frame),
    (failure) => observer.frameEnded?.(frame, failure),
  );
}

function reportingEnd<T>(work: () => MaybePromise<T>, ended: (failure: Failure | undefined) => void): MaybePromise<T> {
  return attempt(
    work,
    (value) => {
      ended(undefined);
      return value;
    },
    (error) => {
      ended(asFailure(error));
      throw error;
    },
  );
}
