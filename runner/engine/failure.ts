import { ExpressionError } from '../../language/expression/error.ts';
import type { failureKinds } from '../../language/flow/handler.ts';
import type { ModelNode } from '../../language/flow/model.ts';
import { ValueError } from '../../language/values/error.ts';

export type FailureKind = (typeof failureKinds)[number];

export interface FailureFacts {
  readonly kind: FailureKind;
  readonly code: string;
  /** The HTTP status that the caller gets. */
  readonly status: number;
  /** What the caller is told, which says nothing of the systems behind the flow. */
  readonly message: string;
  /** What the log is told. */
  readonly detail: string;
  /** False only if nothing left the runner. */
  readonly sent: boolean;
  /** False sends a message to the dead-letter queue at once. */
  readonly redeliver?: boolean;
  /** The status that a back end answered with. */
  readonly answered?: number;
  /** The runner cut the run short to stop or reload, so the request itself is not to blame. */
  readonly cancelled?: true;
  /** Where it arose, and that step's id if it has one. */
  readonly at?: ModelNode;
  readonly step?: string | undefined;
  readonly byHandler?: true;
}

/** The one thing that steps throw. */
export class Failure extends Error {
  readonly facts: FailureFacts;

  constructor(facts: FailureFacts) {
    super(facts.detail);
    this.facts = facts;
  }

  with(changes: Partial<FailureFacts>): Failure {
    return new Failure({ ...this.facts, ...changes });
  }

  /** For a `stop` that answers another failure: the log is told of both. */
  after({ facts: cause }: Failure): Failure {
    return this.with({ detail: `${this.facts.message} (after ${cause.code}: ${cause.detail})` });
  }
}

export function invalidRequest(message: string, status = 400): Failure {
  return new Failure({
    kind: 'params',
    code: 'INVALID_REQUEST',
    status,
    message,
    detail: message,
    sent: false,
    redeliver: false,
  });
}

export function timedOut(detail: string): Failure {
  return new Failure({
    kind: 'timeout',
    code: 'TIMEOUT',
    status: 504,
    message: 'The request timed out.',
    detail,
    sent: true,
  });
}

export function downstreamFailure(kind: FailureKind, detail: string, more?: Partial<FailureFacts>): Failure {
  const message = 'A system that this request needs has failed.';
  return new Failure({ kind, code: 'DOWNSTREAM_ERROR', status: 502, message, detail, sent: true, ...more });
}

export const notCompleted = 'The request could not be completed.';

export function internalFailure(detail: string): Failure {
  return new Failure({
    kind: 'expression',
    code: 'INTERNAL_ERROR',
    status: 500,
    message: notCompleted,
    detail,
    sent: false,
  });
}

export function unavailable(detail: string, more?: Partial<FailureFacts>): Failure {
  return internalFailure(detail).with({
    code: 'UNAVAILABLE',
    status: 503,
    message: 'The service is unavailable.',
    ...more,
  });
}

export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof RangeError)
    return internalFailure(`A value is too large, or too deeply nested, to work with (${error.message}).`);
  return internalFailure(
    error instanceof ExpressionError || error instanceof ValueError
      ? error.message
      : `Unexpected error: ${messageOf(error)}`,
  );
}

export function messageOf(error: unknown): string {
  // A refused connection to a name with several addresses has no message of its own.
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join('; ');
  return error instanceof Error ? error.message : String(error);
}

/** Something that the user must put right before the runner can start. Its message is shown as it is. */
export class SetupError extends Error {}
