import { formatDuration } from '../../language/flow/quantities.ts';
import { counted } from '../../language/wording.ts';
import type { Delivery, Message, Send } from '../connectors/queue/contract.ts';
import type { Cancellation } from '../engine/cancellation.ts';
import { sleep } from '../engine/clock.ts';
import { asFailure, type Failure } from '../engine/failure.ts';
import type { Frame } from '../engine/frame.ts';
import { defaultFailureReply } from '../engine/response.ts';
import { encodeReply, runFlow, type EncodedReply, type Outcome } from '../engine/run-flow.ts';
import type { Claim } from './dedupe.ts';
import { answerTo, attemptOf, deadLetterOf, forRedelivery } from './letters.ts';
import { MessageRequest } from './message-request.ts';
import type { Plan } from './plan.ts';
import { persist, type DeliveryContext } from './sends.ts';
import { settle } from './settle.ts';
import { noReply, packReply, unpackReply } from './stored-reply.ts';

/** Takes one message from its first run to its acknowledgement, redelivery or dead letter. */
export class Handling {
  readonly #plan: Plan;
  readonly #delivery: Delivery;
  readonly #context: DeliveryContext;
  #claim: Claim | undefined;
  #isFilteredOut = false;

  constructor(plan: Plan, delivery: Delivery, context: DeliveryContext) {
    this.#plan = plan;
    this.#delivery = delivery;
    this.#context = context;
  }

  /** Calls `ran` once the next message may start. If it is cancelled, the message stays with the broker. */
  async run(ran: () => void, closing: Cancellation): Promise<void> {
    const plan = this.#plan;
    const { message } = this.#delivery;
    const { clock } = this.#context;
    if (message.unread && !plan.source.files?.streams) {
      const cause = `The file has ${message.unread.size} bytes, more than \`maxBodySize\`.`;
      return this.giveUp(0, `INVALID_REQUEST: ${cause} Raise that, or read it in a split with \`streaming\`.`);
    }
    const options =
      plan.filter || plan.dedupe ? { delivery: true, admit: (frame: Frame) => this.#admit(frame) } : plain;
    for (let attempt = attemptOf(message); !this.#delivery.lost; attempt++) {
      const request = new MessageRequest(message, plan.codecOf(message), attempt, attempt >= plan.runs, clock.now());
      if (plan.arriving) await plan.arriving(request, message, closing);
      let outcome = await runFlow(plan.flow, request, options);
      try {
        const committing = outcome.failure ? undefined : this.#commit(outcome);
        if (!plan.isOrdered) ran();
        if (committing) return await committing;
      } catch (error) {
        outcome = await sendsFailed(outcome, asFailure(error));
      } finally {
        this.#claim?.release();
        this.#claim = undefined;
      }
      const { facts } = outcome.failure!;
      if (facts.cancelled || this.#context.cancellation.reason || this.#delivery.lost) return;
      if (facts.redeliver === false || attempt >= plan.runs) return this.#deadLetter(outcome, attempt);
      const delay = this.#delayAfter(outcome, attempt);
      if (delay === undefined) return this.#deadLetter(outcome, attempt);
      if (!plan.isOrdered)
        return this.#moveTo(plan.source.queue, forRedelivery(message, attempt), [], clock.now() + delay);
      await sleep(clock, delay, closing);
    }
  }

  /** Dead-letters the message without a run. */
  async giveUp(attempts: number, error: string): Promise<void> {
    const { deadLetter, source } = this.#plan;
    const { message } = this.#delivery;
    await this.#moveTo(deadLetter, deadLetterOf(message, source.queue, attempts, error), []);
    this.#context.log('error', `${labelOf(message)} went from ${source.queue} to ${deadLetter}: ${error}`);
  }

  async #admit(frame: Frame): Promise<EncodedReply | undefined> {
    const { filter, dedupe, flow } = this.#plan;
    this.#isFilteredOut = filter?.(frame) === false;
    if (this.#isFilteredOut) return noReply;
    const claimed = await dedupe?.keys.claim(flow.name, dedupe.keyOf(frame), frame.cancellation);
    if (!(claimed instanceof Uint8Array)) return void (this.#claim = claimed);
    frame.log('info', `Message ${this.#delivery.message.id} is a duplicate, and is acknowledged without a run.`);
    return unpackReply(claimed);
  }

  #commit(outcome: Outcome): Promise<void> {
    const { connector, dedupe } = this.#plan;
    const claim = this.#claim;
    const answers = this.#answers(outcome);
    const mark = claim &&
      dedupe && {
        atomicScope: dedupe.keys.store.atomicScope,
        write: () => claim.record(this.#context.clock.now() + dedupe.lifetime, answers[0] && packReply(outcome.reply)),
      };
    const sends = answers.length > 0 ? [...outcome.sends, ...answers] : outcome.sends;
    return settle(connector, this.#delivery, { sends, mark, isCommitted: outcome.hasCommitted }, this.#context);
  }

  #answers({ reply, frame }: Outcome): Send[] {
    const { message } = this.#delivery;
    if (!message.replyTo || this.#isFilteredOut) return [];
    const to = { kind: 'reply', name: message.replyTo } as const;
    return [{ connector: this.#plan.connector, to, message: answerTo(message, reply, frame.run) }];
  }

  /** Nothing if the delay cannot be worked out. */
  #delayAfter({ frame }: Outcome, attempt: number): number | undefined {
    // After a `goto`, the answering frame belongs to another flow.
    const first = frame.kind === 'handover' ? frame.parent! : frame;
    try {
      const delay = this.#plan.delay(first, attempt);
      frame.log('info', `${labelOf(this.#delivery.message)} runs again in ${formatDuration(Math.round(delay))}.`);
      return delay;
    } catch (error) {
      frame.logFailure('error', 'The redelivery delay failed', asFailure(error));
      return undefined;
    }
  }

  async #deadLetter(outcome: Outcome, attempts: number): Promise<void> {
    const { deadLetter, source, flow } = this.#plan;
    const { frame } = outcome;
    const { message } = this.#delivery;
    const { code, detail } = outcome.failure!.facts;
    const letter = deadLetterOf(message, source.queue, attempts, frame.run.mask(`${code}: ${detail}`));
    await this.#moveTo(deadLetter, letter, this.#answers(outcome));
    if (this.#delivery.lost) return;
    frame.log('error', `${labelOf(message)} went to ${deadLetter} after ${counted(attempts, 'run')}.`);
    await flow.context.runtime.observer?.deadLettered?.(outcome, deadLetter);
  }

  /** There is nowhere else for the message to go, so this keeps trying. Answers get one try: they must not keep it back. */
  #moveTo(queue: string, message: Message, answers: Send[], due?: number): Promise<void> {
    const { connector } = this.#plan;
    const moved: Send = { connector, to: { kind: 'queue', name: queue }, message, due };
    const move = () => settle(connector, this.#delivery, { sends: [moved, ...answers.splice(0)] }, this.#context);
    return persist(move, this.#context);
  }
}

const labelOf = ({ id, fileName }: Message) => `Message ${id}${fileName === undefined ? '' : ` (${fileName})`}`;

const plain = { delivery: true };

async function sendsFailed(outcome: Outcome, failure: Failure): Promise<Outcome> {
  outcome.frame.logFailure('error', 'The commit failed', failure);
  return { ...outcome, failure, sends: [], reply: await encodeReply(defaultFailureReply(failure)) };
}
