import type { Flow } from '../../language/flow/flow.ts';
import { Frame } from './frame.ts';
import type { Exit } from './exit.ts';
import { asFailure, unavailable, type Failure } from './failure.ts';
import type { Gate } from './gate.ts';
import type { MaybePromise } from './maybe-promise.ts';
import { omitsEmptyLists, type ParamSource } from './params.ts';
import type { Reply } from './response.ts';
import { countJump } from './sequence.ts';
import { outsideTransaction, withTransaction } from './transaction-scopes.ts';

/** Reads params from the run's request, after those that `caller` has variables for. */
export function requestSource({ run }: Frame, caller?: Frame): ParamSource {
  const { request } = run;
  return {
    given: caller && ((name) => caller.variable(name) ?? undefined),
    part: (place) =>
      place === 'body'
        ? run.body
        : place === 'header'
          ? request.headers
          : place === 'query'
            ? request.query
            : (request.captures as Record<string, string>),
    // Not a getter: V8 keeps a literal's getters, and so the whole request, until a full collection.
    omitsEmptyLists: omitsEmptyLists(request.bytes.contentType),
    allowsMissing: request.isUnprompted,
  };
}

/** One flow at work, for a trigger or a `call`, along with the flows that it hands over to with `goto`. */
export class Activation {
  /** The frame of the flow that will answer. */
  frame: Frame;
  readonly #first: Frame;
  /** Of the flow that was handed over to. */
  #heldGate: Gate | undefined;

  constructor(frame: Frame) {
    this.frame = this.#first = frame;
  }

  /** Runs work inside a flow's `throttle` and `concurrency`. */
  async admitted<T>(work: () => MaybePromise<T>): Promise<T> {
    const { frame } = this;
    const gate = gateFor(frame);
    if (!gate) return work();
    await gate.enter(frame);
    try {
      return await work();
    } finally {
      gate.leave(frame);
    }
  }

  /** From the flow's `set` to its reply. `finish` takes the reply inside any transaction that a handover begins. */
  async toReply<T>(finish: (reply: Reply) => MaybePromise<T>, isBegun = false): Promise<T> {
    for (;;) {
      const { frame } = this;
      const action = isBegun ? undefined : transactionAction(frame);
      if (action) return withTransaction(action, false, () => this.toReply(finish, true))(frame);
      const exit = await frame.flow.body(frame);
      if (!exit) return finish(await frame.flow.respond.success(frame));
      await countJump(frame);
      await this.#handOver(exit);
      isBegun = false;
    }
  }

  /** Runs `onError`, outside the transaction. Gives the failure as the flow names it, and a reply if the flow recovered. */
  async recover(error: unknown): Promise<{ failure: Failure; reply?: Reply }> {
    const { frame } = this;
    const { onError, closing, respond } = frame.flow;
    let failure = asFailure(error);
    if (frame.cancellation.reason) return { failure };
    try {
      frame.error = failure = respond.rename(frame, failure);
      const ending = onError && (await outsideTransaction(frame, onError));
      if (!ending) return { failure };
      const exit = ending.to === 'response' ? await outsideTransaction(frame, closing) : ending;
      if (!exit) return { failure, reply: await respond.success(frame) };
      await outsideTransaction(frame, async () => {
        await this.#handOver(exit);
        return this.toReply(() => undefined);
      });
    } catch (second) {
      // A `stop` in `onError` says how the run fails. Any other failure there must not hide the first.
      if (asFailure(second).facts.kind === 'stop') failure = asFailure(second).after(failure);
      else frame.logFailure('error', 'onError failed', asFailure(second));
    }
    this.#leaveHandover();
    this.frame = frame;
    return { failure: (frame.error = failure) };
  }

  end(failure: Failure | undefined): void {
    this.#leaveHandover(failure);
  }

  async #handOver({ target }: Exit): Promise<void> {
    const from = this.frame;
    const flow = from.run.generation.flow(target);
    this.#leaveHandover();
    // Its parent is the first frame, so that a long chain of handovers holds no memory.
    const frame = (this.frame = new Frame('handover', from.run, flow, this.#first));
    frame.transaction = from.transaction;
    frame.suspended = from.suspended;
    from.run.generation.runtime.observer?.frameStarted?.(frame);
    const gate = gateFor(frame);
    if (gate) await gate.enter(frame);
    this.#heldGate = gate;
    flow.readParams(frame, requestSource(frame, from));
  }

  #leaveHandover(failure?: Failure): void {
    const { frame } = this;
    this.#heldGate?.leave(frame);
    this.#heldGate = undefined;
    if (frame.kind === 'handover') frame.run.generation.runtime.observer?.frameEnded?.(frame, failure);
  }
}

/** As for a step, but only a called flow begins a second transaction: a message's run is one from end to end. */
function transactionAction({ flow, kind, transaction }: Frame): Flow['transaction'] {
  const action = flow.model.transaction;
  if (action === 'join-if-possible') return undefined;
  if (action === 'none') return transaction && action;
  // Joining needs no scope of its own, so a long chain of handovers holds no memory.
  return transaction && !(action === 'always-begin' && kind === 'call') ? undefined : action;
}

/** The gate that a frame must pass, if any. A flow with errors lets none in. */
function gateFor(frame: Frame): Gate | undefined {
  const { flow } = frame;
  if (flow.isFaulty) throw unavailable(`The flow ${flow.name} has errors.`);
  return flow.gate && !isReentered(frame) ? flow.gate : undefined;
}

/** A flow that calls itself already holds its place. */
function isReentered({ flow, parent }: Frame): boolean {
  let caller = parent;
  while (caller && caller.flow !== flow) caller = caller.parent;
  return caller !== undefined;
}
