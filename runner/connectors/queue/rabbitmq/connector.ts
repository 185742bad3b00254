import type { ConnectorOf } from '../../../../language/flow/connector.ts';
import type { ConnectorContext } from '../../connection.ts';
import type { Consumer, Delivery, Message, QueueConnector, QueueDepth, Send, Source } from '../contract.ts';
import { optionWarner } from '../ignored-options.ts';
import { Links, type Link } from '../link.ts';
import { serverAddress, type ServerAddress } from '../server-address.ts';
import { Publisher } from './publisher.ts';
import { Inbox, Received } from './received.ts';
import { scan, type Visit } from './scan.ts';
import { closeQuietly, knownOption, Session } from './session.ts';

const schemes = { amqp: { port: 5672 }, amqps: { port: 5671, secure: true } } as const;

export async function open(settings: ConnectorOf<'rabbitmq'>, context: ConnectorContext): Promise<QueueConnector> {
  return new RabbitMq(await serverAddress(settings, schemes, context), settings.queueType, context).start();
}

class RabbitMq implements QueueConnector {
  readonly name: string;
  readonly #address: ServerAddress;
  readonly #queueType: string;
  readonly #context: ConnectorContext;
  readonly #links: Links;
  /** Declared before anything is sent, so that a broker that comes up late drops nothing for want of a subscription. */
  readonly #prepared = new Map<string, Source>();
  readonly #checkOptions: ReturnType<typeof optionWarner>;
  #publisher!: Link<Publisher>;
  /** Sends that wait for a connection or a declaration, behind which later ones must line up. */
  #line: Promise<unknown> | undefined;

  constructor(address: ServerAddress, queueType: string, context: ConnectorContext) {
    this.name = context.name;
    this.#address = address;
    this.#queueType = queueType;
    this.#context = context;
    this.#checkOptions = optionWarner(context, knownOption);
    this.#links = new Links(context, `RabbitMQ at ${address.host}:${address.port}`);
  }

  get problem(): string | undefined {
    return this.#links.problem ?? this.#publisher.session?.blocked;
  }

  async start(): Promise<this> {
    this.#publisher = await this.#link('sends', async (session, lost) => {
      for (const source of this.#prepared.values()) await this.#declare(session, source);
      return new Publisher(session, await session.connection.createConfirmChannel(), this.#context, lost);
    });
    return this;
  }

  send(sends: readonly Send[]): Promise<void> {
    const { session } = this.#publisher;
    if (!this.#line && session?.isDeclared(sends)) return session.publish(sends);
    const turn = (this.#line ?? Promise.resolve()).then(async () => {
      for (const { to } of sends) this.#checkOptions(to.options);
      const publisher = await this.#publisher.ready();
      await publisher.declare(sends);
      return { confirmed: publisher.publish(sends) };
    });
    const leave = () => void (this.#line === line && (this.#line = undefined));
    const line: Promise<unknown> = (this.#line = turn.then(leave, leave));
    return turn.then(({ confirmed }) => confirmed);
  }

  async prepare(source: Source): Promise<void> {
    this.#checkOptions(source.options);
    this.#prepared.set(source.queue, source);
    if (this.#publisher.session) await this.#declare(this.#publisher.session.session, source);
  }

  consume(source: Source, receive: (delivery: Delivery) => void): Promise<Consumer> {
    const { queue, options, topic } = source;
    return this.#link(queue, async (session, lost) => {
      if (!source.temporary) await session.declareRoute(queue, options, topic);
      const inbox = new Inbox(await session.connection.createChannel());
      inbox.channel.on('error', (error) => queueMicrotask(() => lost(error)));
      if (source.temporary) await inbox.channel.assertQueue(queue, { exclusive: true, durable: false });
      await inbox.channel.prefetch(source.prefetch);
      await inbox.channel.consume(queue, (raw) => {
        if (raw) receive(new Received(inbox, raw, topic !== undefined));
        else lost(`the queue ${queue} was deleted`);
      });
      return {
        async close() {
          inbox.isOpen = false;
          // Closing the connection first could overtake the last acknowledgements.
          await closeQuietly(inbox.channel);
          await session.close();
        },
      };
    });
  }

  async list(known: readonly string[]): Promise<QueueDepth[]> {
    const { session } = await this.#publisher.ready();
    const depths: QueueDepth[] = [];
    for (const name of known) {
      const depth = await session.depth(name);
      if (depth !== undefined) depths.push({ name, depth });
    }
    return depths;
  }

  async browse(queue: string, limit: number): Promise<Message[]> {
    const messages: Message[] = [];
    if (limit > 0) await this.#scan(queue, (delivery) => messages.push(delivery.message) < limit);
    return messages;
  }

  async take(queue: string, id: string | undefined, each: (delivery: Delivery) => Promise<void>): Promise<number> {
    let taken = 0;
    await this.#scan(queue, (delivery, waitFor) => {
      if (id !== undefined && delivery.message.id !== id) return true;
      taken++;
      waitFor(each(delivery));
      return id === undefined;
    });
    return taken;
  }

  close(): Promise<void> {
    return this.#links.close();
  }

  async #scan(queue: string, visit: Visit): Promise<void> {
    const sendBack = (message: Message) =>
      this.send([{ connector: this, to: { kind: 'queue', name: queue }, message }]);
    await scan((await this.#publisher.ready()).session, queue, visit, sendBack);
  }

  /** What is wrong with one queue is its consumer's to report, and must not keep the others from sending. */
  async #declare(session: Session, { queue, options, topic }: Source): Promise<void> {
    await Promise.allSettled([session.declareRoute(queue, options, topic)]);
  }

  #link<Opened extends Consumer>(
    purpose: string,
    setUp: (session: Session, lost: (cause: unknown) => void) => Promise<Opened>,
  ): Promise<Link<Opened>> {
    return this.#links.open(async (lost) => {
      const session = await Session.open(this.#address, this.#queueType, `millrace ${this.name}: ${purpose}`, lost);
      return setUp(session, lost).catch(async (error: unknown) => {
        await session.close();
        throw error;
      });
    });
  }
}
