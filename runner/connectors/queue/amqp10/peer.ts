import { randomUUID } from 'node:crypto';
import { isIP, type Socket } from 'node:net';
import { unescape as unescaped } from 'node:querystring';
import rhea, { type AmqpError, type Connection, type ConnectionOptions, type EventContext, type Session } from 'rhea';
import { SetupError } from '../../../engine/failure.ts';
import { gatherWrites } from '../gather-writes.ts';
import type { ServerAddress } from '../server-address.ts';
import type { Management } from './management.ts';

const connectTimeout = 10_000;
const closeTimeout = 1000;
const idleTimeout = 30_000;
/** rhea stops the intake once this many messages have come after one that is still not settled. */
const sessionBuffer = 65_536;

export function errorOf(cause: unknown, otherwise: string): Error {
  if (cause instanceof Error) return cause;
  const { condition, description } = (cause ?? {}) as AmqpError;
  return Object.assign(new Error(description ?? condition ?? otherwise), { condition });
}

/** One connection to a broker. */
export class Peer {
  isOpen = true;
  readonly #address: ServerAddress;
  readonly #connection: Connection;
  readonly #ended = Promise.withResolvers<Error>();
  readonly #endings = new Set<(cause: Error) => void>();

  static async open(address: ServerAddress, lost: (cause: unknown) => void): Promise<Peer> {
    const peer = new Peer(address);
    const timer = setTimeout(() => peer.#end(new Error('it did not answer in AMQP 1.0')), connectTimeout);
    const opened = new Promise<undefined>((resolve) =>
      peer.#connection.once('connection_open', () => resolve(undefined)),
    );
    const failure = await Promise.race([opened, peer.#ended.promise]);
    clearTimeout(timer);
    if (failure?.message.startsWith('Failed to authenticate'))
      throw new SetupError('it refused the user name or password');
    if (failure) throw failure;
    void peer.#ended.promise.then(lost);
    return peer;
  }

  private constructor(address: ServerAddress) {
    const { url, host, port, username, password, tls } = address;
    const virtualHost = unescaped(url.pathname.slice(1));
    const container = rhea.create_container({ id: `millrace-${randomUUID()}` });
    this.#address = address;
    this.#connection = container.connect({
      host,
      port,
      hostname: virtualHost ? `vhost:${virtualHost}` : host,
      // With a user and no password, rhea signs in anonymously. With neither it skips SASL, which brokers refuse.
      username: username ?? 'anonymous',
      password,
      reconnect: false,
      idle_time_out: idleTimeout,
      tcp_no_delay: true,
      session_buffer_size: sessionBuffer,
      ...(tls && { ...tls, transport: 'tls', servername: isIP(host) ? '' : host }),
    } as ConnectionOptions);
    gatherWrites(this.#connection.socket as Socket);
    const end = ({ error, connection }: EventContext) => this.#end(errorOf(error ?? connection.error, 'it was closed'));
    for (const event of ['connection_error', 'connection_close', 'disconnected']) container.on(event, end);
    for (const event of ['error', 'protocol_error']) container.on(event, (error: Error) => this.#end(error));
  }

  get isRabbitMq(): boolean {
    return this.#connection.properties?.product === 'RabbitMQ';
  }

  /** The capability tells ActiveMQ and Artemis to make a missing address a queue, and not a topic. */
  terminusOf(queue: string): { address: string; capabilities?: string[] } {
    return this.isRabbitMq
      ? { address: `/queues/${encodeURIComponent(queue)}` }
      : { address: queue, capabilities: ['queue'] };
  }

  /** AMQP 1.0 cannot make or count queues, and RabbitMQ makes none by itself. But its port also speaks AMQP 0-9-1. */
  async manage<T>(work: (session: Management) => Promise<T>): Promise<T | undefined> {
    if (!this.isRabbitMq) return undefined;
    const management = await import('./management.ts');
    const session = await management.Management.open(this.#address, 'classic', 'millrace: queues', () => {});
    return work(session).finally(() => session.close());
  }

  /** A link has a session to itself, since one that is refused or has no credit would stop the others. */
  session(ended: (cause: Error) => void): { readonly session: Session; close(): void } {
    if (!this.isOpen) throw new Error('the connection was lost');
    const session = this.#connection.create_session(sessionBuffer);
    const end = (cause: Error) => void (this.#endings.delete(end) && ended(cause));
    const close = () => void (this.#endings.delete(end), session.close());
    this.#endings.add(end);
    for (const event of ['session_close', 'sender_close', 'receiver_close']) {
      session.on(event, ({ sender, receiver }: EventContext) => {
        end(errorOf((sender ?? receiver ?? session).error, 'the broker closed the link'));
        close();
      });
    }
    session.begin();
    return { session, close };
  }

  /** The broker answers only after it has taken in the last acknowledgements. */
  async close(): Promise<void> {
    const timer = setTimeout(() => this.#end(new Error('it was closed')), closeTimeout);
    this.isOpen = false;
    this.#connection.close();
    await this.#ended.promise;
    clearTimeout(timer);
  }

  #end(cause: Error): void {
    this.isOpen = false;
    this.#ended.resolve(cause);
    for (const end of this.#endings) end(cause);
    // With an error, so that rhea hears of it and stops its timers.
    (this.#connection.socket as Socket | undefined)?.destroy(cause);
  }
}
