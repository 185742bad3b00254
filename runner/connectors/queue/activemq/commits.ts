import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Send } from '../contract.ts';
import { toStomp } from './messages.ts';
import { Refused, type Frame, type Stomp } from './stomp.ts';

interface Work extends PromiseWithResolvers<void> {
  readonly frames: readonly (Frame & { readonly isReply: boolean })[];
  readonly ack: string | undefined;
}

const mostInOne = 500;

/** Stores sends and acknowledgements in STOMP transactions. What gathers during one goes into the next, and shares its flush to disk. */
export class Commits {
  readonly stomp: Stomp;
  readonly #waiting: Work[] = [];
  #isDraining = false;

  constructor(stomp: Stomp) {
    this.stomp = stomp;
  }

  async store(sends: readonly Send[], ack?: string): Promise<void> {
    const frames = sends.map((send) => ({ ...toStomp(send), isReply: send.to.kind === 'reply' }));
    const work = { ...Promise.withResolvers<void>(), frames, ack };
    this.#waiting.push(work);
    if (!this.#isDraining) void this.#drain();
    return work.promise;
  }

  close(): Promise<void> {
    return this.stomp.close();
  }

  async #drain(): Promise<void> {
    this.#isDraining = true;
    await nextTurn();
    while (this.#waiting.length > 0) await this.#settle(this.#waiting.splice(0, mostInOne));
    this.#isDraining = false;
  }

  async #settle(batch: readonly Work[]): Promise<void> {
    try {
      await this.#transact(batch);
      for (const { resolve } of batch) resolve();
    } catch (error) {
      // One message that the broker refuses must not fail its neighbours.
      if (error instanceof Refused && batch.length > 1) for (const work of batch) await this.#settle([work]);
      else for (const { reject } of batch) reject(error);
    }
  }

  async #transact(batch: readonly Work[]): Promise<void> {
    const { stomp } = this;
    const transaction = stomp.nextId();
    stomp.write('BEGIN', { transaction });
    const frames = batch.flatMap((work) => work.frames);
    // The broker would commit the rest of a transaction in which it has refused a send, so each is confirmed first.
    const outcomes = await Promise.allSettled(
      frames.map(({ headers, body, isReply }) =>
        stomp.request('SEND', { ...headers, transaction }, body).catch((error: Error) => {
          // Whoever asked has gone, along with their temporary queue. That is no reason to run the request again.
          if (!(isReply && error instanceof Refused && headers.destination?.startsWith('/remote-temp-'))) throw error;
        }),
      ),
    );
    const refusal = outcomes.find((outcome) => outcome.status === 'rejected');
    if (refusal) {
      if (stomp.isOpen) stomp.write('ABORT', { transaction });
      throw refusal.reason;
    }
    for (const { ack } of batch) if (ack !== undefined) stomp.write('ACK', { id: ack, transaction });
    await stomp.request('COMMIT', { transaction }).catch((error: Error) => {
      // The broker forgets an acknowledgement that it has seen, so only a new connection brings the messages back.
      stomp.abandon(error);
      throw new Error(error.message);
    });
  }
}
