import type { ConfirmChannel, Message as AmqpMessage } from 'amqplib';
import type { ConnectorContext } from '../../connection.ts';
import { NotSent, type Destination, type Send } from '../contract.ts';
import { noSubscriber } from '../topics.ts';
import { toAmqp } from './messages.ts';
import { topicExchange, type Session } from './session.ts';

const mostRemembered = 10_000;

/** Sends with confirms, on a connection of its own, since the broker blocks publishers when it is short of room. */
export class Publisher {
  readonly session: Session;
  /** Why the broker has stopped taking messages. */
  blocked: string | undefined;
  readonly #channel: ConfirmChannel;
  readonly #context: ConnectorContext;
  readonly #declared = new Set<string>();
  /** An unroutable message is handed back, and then confirmed like any other. */
  readonly #returned: AmqpMessage[] = [];
  #broken: Error | undefined;

  constructor(session: Session, channel: ConfirmChannel, context: ConnectorContext, lost: (cause: unknown) => void) {
    this.session = session;
    this.#channel = channel;
    this.#context = context;
    channel.on('return', (message) => this.#returned.push(message));
    channel.on('error', (error) => {
      this.#broken = error;
      // The channel is still tidying up.
      queueMicrotask(() => lost(error));
    });
    session.connection.on('blocked', (reason) => {
      this.blocked = `RabbitMQ has stopped taking messages (${reason})`;
      context.log('error', `Connector ${context.name}: ${this.blocked}.`);
    });
    session.connection.on('unblocked', () => {
      this.blocked = undefined;
      context.log('info', `Connector ${context.name}: RabbitMQ takes messages again.`);
    });
  }

  isDeclared(sends: readonly Send[]): boolean {
    return sends.every(({ to }) => to.kind === 'reply' || this.#declared.has(routeKey(to)));
  }

  async declare(sends: readonly Send[]): Promise<void> {
    if (this.blocked) throw new NotSent(this.blocked);
    for (const { to } of sends) {
      if (to.kind === 'reply' || this.#declared.has(routeKey(to))) continue;
      if (to.kind === 'queue') await this.session.declareRoute(to.name, to.options);
      else await this.session.declareExchange(to.options?.exchange ?? topicExchange, to.options);
      if (this.#declared.size === mostRemembered) this.#declared.clear();
      this.#declared.add(routeKey(to));
    }
  }

  publish(sends: readonly Send[]): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.blocked) throw new NotSent(this.blocked);
      let unconfirmed = sends.length;
      for (const { to, message } of sends) {
        const exchange = to.options?.exchange ?? (to.kind === 'topic' ? topicExchange : '');
        const byKey = exchange && to.kind === 'queue' ? message.key : undefined;
        const key = exchange ? (byKey ?? to.options?.routingKey ?? to.name) : to.name;
        const { body } = message;
        const content = Buffer.isBuffer(body) ? body : Buffer.from(body.buffer, body.byteOffset, body.length);
        const properties = toAmqp(message);
        this.#channel.publish(exchange, key, content, properties, (error) => {
          const wasReturned = this.#returned.length > 0 && this.#takeReturned(exchange, key, properties.messageId);
          const fault = error ? this.#refusal(error, to) : wasReturned && this.#unroutable(to, exchange, key);
          if (fault) reject(fault);
          else if (--unconfirmed === 0) resolve();
        });
      }
    });
  }

  close(): Promise<void> {
    return this.session.close();
  }

  #takeReturned(exchange: string, key: string, id: string | undefined): boolean {
    const index = this.#returned.findIndex(
      ({ fields, properties }) =>
        fields.exchange === exchange && fields.routingKey === key && properties.messageId === id,
    );
    if (index >= 0) this.#returned.splice(index, 1);
    return index >= 0;
  }

  #refusal(error: Error, to: Destination): Error {
    if (error.message === 'message nacked') return new Error(`RabbitMQ refused it; ${to.name} may be full`);
    return this.#broken ?? new Error('the connection to RabbitMQ was lost before it confirmed');
  }

  #unroutable(to: Destination, exchange: string, key: string): Error | undefined {
    const { name, log } = this.#context;
    if (to.kind === 'queue') {
      this.#declared.delete(routeKey(to));
      return new Error(
        exchange ? `the exchange ${exchange} has no queue for the key ${key}` : `the queue ${key} has gone`,
      );
    }
    log(
      'warn',
      to.kind === 'topic' ? noSubscriber(name, key) : `A reply was dropped: the queue ${key} on ${name} has gone.`,
    );
    return undefined;
  }
}

function routeKey({ kind, name, options }: Destination): string {
  if (kind === 'topic') return `\n${options?.exchange}`;
  return options?.exchange ? `${name}\n${options.exchange}\n${options.routingKey}` : name;
}
