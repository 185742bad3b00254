import { limits } from '../../language/limits.ts';
import type { Consumer, Delivery } from '../connectors/queue/contract.ts';
import { Cancellation } from '../engine/cancellation.ts';
import { Failure, messageOf, unavailable } from '../engine/failure.ts';
import type { Generation } from '../engine/generation.ts';
import { Handling } from './handling.ts';
import { attemptOf } from './letters.ts';
import type { Plan } from './plan.ts';
import type { Records } from './records.ts';
import type { DeliveryContext } from './sends.ts';
import { recordsOf } from './services.ts';
import { Solitude } from './solitude.ts';

/** One counted run among others, then two alone. With the first, which no one counts, that is four crashes. */
const mostUnfinishedRuns = limits.crashes.value;

/** Starts one flow's messages in order, as many at a time as it may. A run's commit does not hold up the next. */
export class Intake {
  readonly #plan: Plan;
  readonly #generation: Generation;
  readonly #context: DeliveryContext;
  readonly #solitude: Solitude;
  readonly #closing = new Cancellation();
  readonly #waiting: Delivery[] = [];
  #opening: Promise<Consumer | undefined> | undefined;
  #running = 0;
  #unsettled = 0;
  #whenSettled: (() => void) | undefined;
  #hasWarnedOfRecords = false;

  constructor(plan: Plan) {
    const { generation, runtime } = plan.flow.context;
    this.#plan = plan;
    this.#generation = generation;
    this.#context = { cancellation: generation.cancellation, clock: runtime.clock, log: runtime.log };
    this.#solitude = Solitude.of(runtime);
  }

  /** On a reload it starts only `after` the intake that it replaces has closed, which keeps messages in order. */
  open(after?: Promise<void>): Promise<unknown> {
    const { connector, source } = this.#plan;
    const consume = async () =>
      this.#closing.reason
        ? undefined
        : connector.consume(source, (delivery) => {
            if (this.#closing.reason) return;
            this.#waiting.push(delivery);
            this.#startNext();
          });
    return (this.#opening = after ? after.then(consume) : consume());
  }

  /** Resolves once the messages under way are settled, and the others are back with the broker. */
  async close(): Promise<void> {
    this.#closing.cancel(unavailable('The trigger has closed.', { cancelled: true }));
    const consumer = await this.#opening?.catch(() => undefined);
    if (this.#unsettled > 0) await new Promise<void>((resolve) => (this.#whenSettled = resolve));
    await consumer?.close();
  }

  #startNext(): void {
    while (this.#running < this.#plan.source.concurrency && !this.#closing.reason) {
      const delivery = this.#waiting.shift();
      if (!delivery) return;
      if (!delivery.lost) void this.#handle(delivery);
    }
  }

  async #handle(delivery: Delivery): Promise<void> {
    this.#running++;
    this.#unsettled++;
    let isRunning = true;
    const ran = () => {
      if (!isRunning) return;
      isRunning = false;
      this.#running--;
      this.#startNext();
    };
    const handling = new Handling(this.#plan, delivery, this.#context);
    try {
      await (delivery.redelivered
        ? this.#runSuspect(delivery, handling, ran)
        : this.#amongOthers(delivery, () => handling.run(ran, this.#closing)));
    } catch (error) {
      if (!(error instanceof Failure && error.facts.cancelled)) {
        this.#context.log(
          'error',
          `Message ${delivery.message.id} stays on ${this.#plan.source.queue}: ${messageOf(error)}`,
        );
      }
    }
    ran();
    if (--this.#unsettled === 0) this.#whenSettled?.();
  }

  async #amongOthers({ message }: Delivery, work: () => Promise<void>): Promise<void> {
    const solitude = this.#solitude;
    // The message that runs alone may be waiting for the answer to this one.
    while (solitude.barrier && !message.replyTo) await this.#closing.race(solitude.barrier);
    solitude.enter();
    try {
      await work();
    } finally {
      solitude.leave();
    }
  }

  /** It may have been running when the runner died. So this run is counted, in case it does so again. */
  async #runSuspect(delivery: Delivery, handling: Handling, ran: () => void): Promise<void> {
    const records = await this.#records();
    const { connector, source } = this.#plan;
    const { message } = delivery;
    const key = JSON.stringify([connector.name, source.queue, message.id, attemptOf(message)]);
    const unfinished = records?.unfinishedRuns(key) ?? 0;
    const counting = (work: () => Promise<void>) => records?.counted(key, work) ?? work();
    const counted = () => counting(() => handling.run(ran, this.#closing));
    if (unfinished === 0) return this.#amongOthers(delivery, counted);
    if (unfinished < mostUnfinishedRuns) {
      this.#context.log(
        'warn',
        `Message ${message.id} on ${source.queue} was running when the runner died. It runs alone.`,
      );
      return this.#solitude.alone(counted, this.#closing);
    }
    const error = `RUNNER_CRASHED: The runner died ${unfinished + 1} times while it ran this message.`;
    await counting(() => handling.giveUp(attemptOf(message) + unfinished, error));
  }

  async #records(): Promise<Records | undefined> {
    try {
      return await recordsOf(this.#generation);
    } catch (error) {
      if (!this.#hasWarnedOfRecords) this.#context.log('warn', `Crashes cannot be counted. ${messageOf(error)}`);
      this.#hasWarnedOfRecords = true;
      return undefined;
    }
  }
}
