import { formatDuration } from '../../language/flow/quantities.ts';
import type { Consumer, Delivery, QueueConnector } from '../connectors/queue/contract.ts';
import { Cancellation } from '../engine/cancellation.ts';
import { sleep } from '../engine/clock.ts';
import { Failure, messageOf, unavailable } from '../engine/failure.ts';
import type { Runtime } from '../engine/runtime.ts';
import type { Semaphore } from '../engine/semaphore.ts';
import type { Move } from './move.ts';

export interface Polling {
  readonly title: string;
  readonly connector: QueueConnector;
  readonly queue: string;
  readonly interval: number;
  readonly batchSize: number;
  readonly threads: Semaphore;
  readonly move: Move;
}

/** How long a poll waits for messages that the source says it has. */
const patience = 1000;

/**
 * Polls one queue. Its consumer stays open and it sets a timer only once a message is waiting, so polls of an empty
 * queue cost nothing, and a flow test comes to rest. Closing the consumer is what rolls a batch back.
 */
export class Poller {
  readonly #runtime: Runtime;
  readonly #polling: Polling;
  readonly #closing = new Cancellation();
  #consumer: Consumer | undefined;
  #waiting: Delivery[] = [];
  #arrived: (() => void) | undefined;
  #running: Promise<void> | undefined;
  #problem: string | undefined;

  constructor(runtime: Runtime, polling: Polling) {
    this.#runtime = runtime;
    this.#polling = polling;
  }

  async open(): Promise<void> {
    await this.#consume();
    this.#running = this.#run();
  }

  /** A batch that is on its way is finished first. */
  async close(): Promise<void> {
    this.#closing.cancel(unavailable('The queue connector has closed.', { cancelled: true }));
    await this.#running;
    await this.#rollBack();
  }

  async #run(): Promise<void> {
    const { clock } = this.#runtime;
    const { interval, batchSize } = this.#polling;
    while (!this.#closing.reason) {
      try {
        if (this.#consumer === undefined) {
          await sleep(clock, interval, this.#closing);
          await this.#consume();
        }
        if ((await this.#poll()) === batchSize) continue;
        const polledAt = clock.now();
        await this.#until(1);
        await sleep(clock, interval - ((clock.now() - polledAt) % interval), this.#closing);
      } catch (error) {
        if (error instanceof Failure && error.facts.cancelled) return;
        await this.#rollBack();
        this.#report(messageOf(error));
      }
    }
  }

  /** Gives how many messages it moved. */
  async #poll(): Promise<number> {
    const { batchSize, threads, move } = this.#polling;
    await this.#gather();
    if (this.#waiting.length === 0) return 0;
    await threads.acquire(this.#closing);
    try {
      const batch = this.#waiting.splice(0, batchSize);
      await move(batch, this.#closing);
      this.#report(undefined);
      return batch.length;
    } finally {
      threads.release();
    }
  }

  /** Messages are handed out one by one, so it waits for as many of them as the queue has. */
  async #gather(): Promise<void> {
    const { connector, queue, batchSize } = this.#polling;
    this.#waiting = this.#waiting.filter(({ lost }) => !lost);
    if (this.#waiting.length >= batchSize) return;
    const listed = await this.#closing.race(connector.list([queue]));
    const { depth = 0, delayed = 0 } = listed.find(({ name }) => name === queue) ?? {};
    const expected = Math.min(batchSize, (depth ?? batchSize) - delayed);
    if (this.#waiting.length < expected) await this.#until(expected, patience);
  }

  #until(count: number, timeout?: number): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const stopTimer = timeout === undefined ? undefined : this.#runtime.clock.after(timeout, resolve);
    this.#arrived = () => this.#waiting.length >= count && resolve();
    this.#arrived();
    return this.#closing.race(promise).finally(stopTimer);
  }

  async #consume(): Promise<void> {
    const { connector, queue, batchSize } = this.#polling;
    const source = { queue, prefetch: batchSize, concurrency: batchSize };
    this.#consumer = await connector.consume(source, (delivery) => {
      this.#waiting.push(delivery);
      this.#arrived?.();
    });
  }

  async #rollBack(): Promise<void> {
    const consumer = this.#consumer;
    this.#consumer = undefined;
    await Promise.allSettled([consumer?.close()]);
    this.#waiting = [];
  }

  /** An outage is logged when it starts and when it ends, not at each poll. */
  #report(problem: string | undefined): void {
    if (problem === this.#problem) return;
    this.#problem = problem;
    const { title, queue, interval } = this.#polling;
    if (problem === undefined) this.#runtime.log('info', `${title} is moving messages again.`);
    else
      this.#runtime.log(
        'warn',
        `${title} leaves its messages on ${queue}, and tries again every ${formatDuration(interval)}. ${problem}`,
      );
  }
}
