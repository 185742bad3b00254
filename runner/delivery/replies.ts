import type { Connection } from '../connectors/connection.ts';
import type { Consumer, Delivery, Message, QueueConnector, Send } from '../connectors/queue/contract.ts';
import { newReplyQueue } from '../connectors/queue/messages.ts';
import { ownHeaders } from './headers.ts';
import { deliver, type DeliveryContext } from './sends.ts';

interface Question {
  readonly id: string;
  readonly answer: PromiseWithResolvers<Message>;
  readonly ended: Promise<void>;
}

/** Sends requests through one connector, and matches the answers on its temporary queue to them. */
export class Replies implements Connection {
  readonly #queue = newReplyQueue();
  readonly #asked = new Map<string, Question>();
  #consumer: Consumer | undefined;

  static async open(connector: QueueConnector): Promise<Replies> {
    const replies = new Replies();
    const source = { queue: replies.#queue, temporary: true, prefetch: 200, concurrency: 200 };
    replies.#consumer = await connector.consume(source, (delivery) => replies.#take(delivery));
    return replies;
  }

  async ask(send: Send, context: DeliveryContext): Promise<Message> {
    const { id, correlationId = id } = send.message;
    // Answers to two requests with one correlation id could not be told apart.
    for (let twin; (twin = this.#asked.get(correlationId));) await context.cancellation.race(twin.ended);
    const ending = Promise.withResolvers<void>();
    const answer = Promise.withResolvers<Message>();
    this.#asked.set(correlationId, { id, answer, ended: ending.promise });
    try {
      await deliver([{ ...send, message: { ...send.message, correlationId, replyTo: this.#queue } }], context, false);
      return await context.cancellation.race(answer.promise);
    } finally {
      this.#asked.delete(correlationId);
      ending.resolve();
    }
  }

  async close(): Promise<void> {
    await this.#consumer?.close();
  }

  /** An answer that comes after its request has timed out is dropped. */
  #take(delivery: Delivery): void {
    const { message } = delivery;
    const question = this.#asked.get(message.correlationId ?? '');
    if (question && (message.headers[ownHeaders.inReplyTo] ?? question.id) === question.id)
      question.answer.resolve(message);
    void Promise.allSettled([delivery.acknowledge()]);
  }
}
