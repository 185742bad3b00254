import type { Step } from '../../language/flow/step.ts';
import { deliver } from '../delivery/sends.ts';
import { asFailure, internalFailure } from './failure.ts';
import type { Frame } from './frame.ts';
import { always, andThen, attempt, type MaybePromise } from './maybe-promise.ts';
import { Transaction } from './transaction.ts';

type Work<T> = (frame: Frame) => MaybePromise<T>;

/** Runs work as a step's `transaction` field says. With `needsSavepoint`, a failure undoes just this work. */
export function withTransaction<T>(action: Step['transaction'], needsSavepoint: boolean, work: Work<T>): Work<T> {
  const joining: Work<T> = needsSavepoint ? (frame) => inSavepoint(frame, work) : work;
  switch (action) {
    case 'always-begin':
      return (frame) => inOwnTransaction(frame, work);
    case 'begin-or-join':
      return (frame) => (frame.transaction ? joining(frame) : inOwnTransaction(frame, work));
    case 'always-join':
      return (frame) => {
        if (!frame.transaction)
          throw internalFailure('`transaction: always-join` needs an open transaction, but there is none.');
        return joining(frame);
      };
    case 'none':
      return (frame) => outsideTransaction(frame, work);
    default:
      return joining;
  }
}

export function inSavepoint<T>(frame: Frame, work: Work<T>): MaybePromise<T> {
  const outer = frame.transaction;
  if (!outer) return work(frame);
  const savepoint = (frame.transaction = new Transaction(outer));
  return attempt(
    () => work(frame),
    (value) => {
      frame.transaction = outer;
      void savepoint.commit();
      return value;
    },
    (error) => {
      frame.transaction = outer;
      void savepoint.rollback();
      throw error;
    },
  );
}

export function outsideTransaction<T>(frame: Frame, work: Work<T>): MaybePromise<T> {
  const { transaction, suspended } = frame;
  if (transaction) frame.suspended = [...suspended, transaction];
  frame.transaction = undefined;
  return always(
    () => work(frame),
    () => {
      frame.transaction = transaction;
      frame.suspended = suspended;
    },
  );
}

/** Begins a transaction, which commits and then sends when the work ends. `keep` takes the sends instead. */
export function inOwnTransaction<T>(
  frame: Frame,
  work: Work<T>,
  keep?: (committed: Transaction) => void,
): MaybePromise<T> {
  return outsideTransaction(frame, async () => {
    const transaction = (frame.transaction = new Transaction());
    const { runtime } = frame.run.generation;
    let value: T;
    try {
      value = await work(frame);
      frame.cancellation.throwIfCancelled();
      await transaction.commit();
    } catch (error) {
      await transaction.rollback();
      await runtime.observer?.rolledBack?.(frame, asFailure(error));
      throw error;
    }
    if (transaction.hasCommitted || transaction.sends.length > 0) frame.countDeparture();
    return andThen(keep ? keep(transaction) : sendHeld(frame, transaction), () => value);
  });
}

function sendHeld(frame: Frame, { sends, hasCommitted }: Transaction): MaybePromise<void> {
  if (sends.length === 0) return undefined;
  const { generation } = frame.run;
  // Once a database has committed, no step's timeout may abandon the sends that belong with it.
  const cancellation = hasCommitted ? generation.cancellation : frame.cancellation;
  return deliver(
    sends,
    { cancellation, clock: generation.runtime.clock, log: (level, message) => frame.log(level, message) },
    hasCommitted,
  );
}
