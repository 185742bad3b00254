import type { Writable } from 'node:stream';
import { connect, type Channel, type ChannelModel } from 'amqplib';
import { messageOf, SetupError } from '../../../engine/failure.ts';
import type { Options } from '../contract.ts';
import { gatherWrites } from '../gather-writes.ts';
import type { ServerAddress } from '../server-address.ts';

export const topicExchange = 'amq.topic';
export const knownOption = /^(?:exchange|exchangeType|routingKey|durable|autoDelete|queueType|x-.+)$/;

const accessRefused = 403;
const notFound = 404;
const lockedByOwner = 405;

/** One connection, and what is declared through it. */
export class Session {
  readonly connection: ChannelModel;
  readonly #queueType: string;

  static async open(address: ServerAddress, queueType: string, name: string, lost: (cause: unknown) => void) {
    const { url, host, port, username, password, tls } = address;
    const target = {
      ...Object.fromEntries(url.searchParams),
      protocol: tls ? 'amqps' : 'amqp',
      hostname: host,
      port,
      vhost: url.pathname.slice(1),
      ...(username !== undefined && { username, password: password ?? '' }),
    };
    const socket = { ...tls, noDelay: true, timeout: 10_000, clientProperties: { connection_name: name } };
    const connection = await connect(target, socket).catch((error: unknown) => {
      if (messageOf(error).includes('ACCESS-REFUSED')) throw new SetupError('it refused the user name or password');
      if (!/ConnectionOpenOk|NOT.ALLOWED/.test(messageOf(error))) throw error;
      throw new Error(`the virtual host "${target.vhost || '/'}" is missing, down or closed to this user`);
    });
    gatherWrites((connection.connection as unknown as { stream: Writable }).stream);
    connection.on('error', lost).on('close', (cause?: Error) => lost(cause ?? 'it was closed'));
    return new Session(connection, queueType);
  }

  private constructor(connection: ChannelModel, queueType: string) {
    this.connection = connection;
    this.#queueType = queueType;
  }

  /** The broker answers a failed request by closing its channel, so each gets its own. */
  async withChannel<T>(work: (channel: Channel) => Promise<T>): Promise<T> {
    const channel = await this.connection.createChannel();
    // The request that caused it fails with the same error.
    channel.on('error', () => {});
    try {
      return await work(channel);
    } finally {
      await closeQuietly(channel);
    }
  }

  /** Nothing if the queue does not exist. */
  depth(queue: string): Promise<number | undefined> {
    return this.withChannel(async (channel) => (await channel.checkQueue(queue)).messageCount).catch(
      ignoring(notFound),
    );
  }

  /** A queue that exists is used as it is, since declaring it with other arguments is an error. */
  async declareQueue(queue: string, options: Options = {}): Promise<void> {
    const isMissing = await this.depth(queue).then(
      (depth) => depth === undefined,
      ignoring(accessRefused, lockedByOwner),
    );
    if (!isMissing) return;
    const type = options.queueType ?? options['x-queue-type'] ?? this.#queueType;
    const given = Object.entries(options).filter(([name]) => name.startsWith('x-'));
    const { version } = this.connection.connection.serverProperties;
    const settings = {
      'x-queue-type': type,
      // From 4.0, a quorum queue drops a message on its 20th return. We count for ourselves, and drop nothing.
      ...(type === 'quorum' && Number.parseInt(version) >= 4 && { 'x-delivery-limit': -1 }),
      ...Object.fromEntries(given.map(([name, value]) => [name, argumentOf(value)])),
    };
    const lifetime = { durable: options.durable !== 'false', autoDelete: options.autoDelete === 'true' };
    await this.withChannel((channel) => channel.assertQueue(queue, { ...lifetime, arguments: settings }));
  }

  async declareExchange(exchange: string, options: Options = {}): Promise<void> {
    const isMissing = await this.withChannel((channel) => channel.checkExchange(exchange)).then(
      () => false,
      (error) => error.code === notFound || ignoring(accessRefused)(error),
    );
    if (!isMissing) return;
    const durable = options.durable !== 'false';
    await this.withChannel((channel) => channel.assertExchange(exchange, options.exchangeType ?? 'topic', { durable }));
  }

  /** Declares a queue, and binds it to a topic or to the exchange that its options name. */
  async declareRoute(queue: string, options: Options = {}, topic?: string): Promise<void> {
    await this.declareQueue(queue, options);
    const exchange = options.exchange ?? (topic === undefined ? undefined : topicExchange);
    if (!exchange) return;
    await this.declareExchange(exchange, options);
    await this.withChannel((channel) => channel.bindQueue(queue, exchange, options.routingKey ?? topic ?? queue));
  }

  close(): Promise<void> {
    return closeQuietly(this.connection);
  }
}

/** A broker that has blocked its publishers, or has gone, never answers a close. */
export async function closeQuietly(open: { close(): Promise<void> }): Promise<void> {
  const { promise: late, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, 1000);
  await Promise.race([Promise.allSettled([(async () => open.close())()]), late]);
  clearTimeout(timer);
}

function ignoring(...codes: number[]): (error: { code?: number }) => undefined {
  return (error) => {
    if (!codes.includes(error.code ?? 0)) throw error;
    return undefined;
  };
}

function argumentOf(text: string): string | number | boolean {
  if (/^-?\d+$/.test(text)) return Number(text);
  return text === 'true' || text === 'false' ? text === 'true' : text;
}
