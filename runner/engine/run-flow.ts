import { BadRowsError } from '../../language/formats/bad-rows.ts';
import { FormatError } from '../../language/formats/error.ts';
import type { Bytes } from '../../language/values/value.ts';
import type { Send } from '../delivery/sends.ts';
import { Activation, requestSource } from './activation.ts';
import type { CompiledFlow } from './compile-flow.ts';
import { withPlace } from './compile-step.ts';
import { asFailure, invalidRequest, type Failure } from './failure.ts';
import { Frame, Run } from './frame.ts';
import { andThen, type MaybePromise } from './maybe-promise.ts';
import { encodeContent, type Headers } from './outgoing.ts';
import type { FlowRequest } from './request.ts';
import { defaultFailureReply, type Reply } from './response.ts';
import { setsBadRowsAside } from './streams-body.ts';
import { inOwnTransaction } from './transaction-scopes.ts';
import type { Transaction } from './transaction.ts';

/** A reply, ready to be written. Its content type is the body's. */
export interface EncodedReply {
  readonly status: number;
  readonly headers: Headers;
  readonly body: Bytes | undefined;
}

export interface Outcome {
  /** The frame of the flow that answered. */
  readonly frame: Frame;
  readonly failure: Failure | undefined;
  readonly reply: EncodedReply;
  /** With `delivery`: the sends that the trigger must have stored before it acknowledges the message. */
  readonly sends: readonly Send[];
  /** With `delivery`: whether a database has committed, after which the sends are retried, not the run. */
  readonly hasCommitted: boolean;
}

export interface RunOptions {
  /** Runs in a transaction, and leaves its sends to the trigger. */
  readonly delivery?: boolean;
  /** Asked after `params`. A reply that it gives is the answer, and nothing more runs. */
  admit?(frame: Frame): MaybePromise<EncodedReply | undefined>;
}

/** Takes one request through a flow. It never rejects: a failure is part of the outcome. */
export function runFlow(flow: CompiledFlow, request: FlowRequest, options: RunOptions = {}): Promise<Outcome> {
  const { generation } = flow.context;
  return generation.track(runToOutcome(new Frame('run', new Run(generation, request), flow), options));
}

async function runToOutcome(first: Frame, options: RunOptions): Promise<Outcome> {
  const { observer } = first.run.generation.runtime;
  const activation = new Activation(first);
  observer?.frameStarted?.(first);
  let outcome: Outcome;
  try {
    outcome = await activation.admitted(() => runAdmitted(activation, options));
  } catch (error) {
    outcome = await failed(first, asFailure(error));
  }
  activation.end(outcome.failure);
  observer?.frameEnded?.(first, outcome.failure);
  observer?.runEnded?.(outcome);
  return outcome;
}

async function runAdmitted(activation: Activation, { admit, delivery }: RunOptions): Promise<Outcome> {
  const { frame } = activation;
  try {
    await withPlace(frame.flow.model, undefined, frame.flow.context, readRequest)(frame);
    const known = admit && (await admit(frame));
    if (known) return succeeded(frame, known);

    let committed: Transaction | undefined;
    const toReply = () => activation.toReply(encodeReply);
    const reply = await (delivery
      ? inOwnTransaction(frame, toReply, (transaction) => void (committed = transaction))
      : toReply());
    return succeeded(activation.frame, reply, committed);
  } catch (error) {
    const { failure, reply } = await activation.recover(error);
    if (!reply) return failed(activation.frame, failure);
    activation.frame.logFailure('warn', 'Recovered from a failure', failure);
    return succeeded(activation.frame, await encodeReply(reply));
  }
}

async function readRequest(frame: Frame): Promise<void> {
  try {
    frame.run.body = await frame.run.request.readBody();
  } catch (error) {
    if (error instanceof BadRowsError && setsBadRowsAside(frame.flow)) frame.run.rows = error.rows;
    else throw error instanceof FormatError ? invalidRequest(error.message) : error;
  }
  frame.flow.readParams(frame, requestSource(frame));
}

function succeeded(frame: Frame, reply: EncodedReply, committed?: Transaction): Outcome {
  return {
    frame,
    failure: undefined,
    reply,
    sends: committed?.sends ?? [],
    hasCommitted: committed?.hasCommitted ?? false,
  };
}

async function failed(frame: Frame, failure: Failure): Promise<Outcome> {
  frame.error = failure;
  frame.logFailure(failure.facts.status >= 500 ? 'error' : 'warn', 'Failed', failure);
  let reply: EncodedReply;
  try {
    reply = await encodeReply(frame.flow.respond.failure(frame, failure));
  } catch (error) {
    frame.logFailure('error', 'The error response failed', asFailure(error));
    reply = await encodeReply(defaultFailureReply(failure));
  }
  return { frame, failure, reply, sends: [], hasCommitted: false };
}

export function encodeReply(reply: Reply): MaybePromise<EncodedReply> {
  return andThen(encodeContent(reply), (body) => ({ status: reply.status, headers: reply.headers, body }));
}
