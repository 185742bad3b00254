import { findErrorBy } from '@platformatic/kafka';
import { messageOf } from '../../../engine/failure.ts';

/** The client wraps a cause in layers that say only which request failed, and how often. */
function rootOf(error: unknown): unknown {
  const inner = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause;
  return inner ? rootOf(inner) : error;
}

export const plainly = (error: unknown) => new Error(messageOf(rootOf(error)), { cause: error });

export function explain(error: unknown): never {
  throw plainly(error);
}

/** The group has moved on, and does not know the caller as a present member. */
export const needsRejoin = (error: unknown) => Boolean(findErrorBy(error as Error, 'needsRejoin', true));

export const isUnknownTopic = (error: unknown) => messageOf(rootOf(error)).startsWith('Unknown topic');
