import type { ConnectorOf } from '../../../../language/flow/connector.ts';
import type { ConnectorContext } from '../../connection.ts';
import { allOf } from '../all-of.ts';
import { NotSent } from '../contract.ts';
import type { Consumer, Delivery, Message, Options, QueueConnector, QueueDepth, Send, Source } from '../contract.ts';
import { optionWarner } from '../ignored-options.ts';
import { Links, type Link } from '../link.ts';
import { isReplyQueue } from '../messages.ts';
import { serverAddress, type ServerAddress } from '../server-address.ts';
import { sizeOfAttributes } from '../service/attributes.ts';
import { sized } from '../service/service.ts';
import { Inlet, type Received } from './inlet.ts';
import { keepLongsExact } from './longs.ts';
import { toAmqp } from './messages.ts';
import { Outlet, Unroutable } from './outlet.ts';
import { Peer } from './peer.ts';

const schemes = { amqp: { port: 5672 }, amqps: { port: 5671, secure: true } } as const;
const fetchedAtOnce = 200;
/** Well short of the returns after which brokers drop a message or move it aside. */
const mostReturns = 4;

export async function open(settings: ConnectorOf<'amqp10'>, context: ConnectorContext): Promise<QueueConnector> {
  keepLongsExact();
  return new Amqp10(await serverAddress(settings, schemes, context), settings.maxMessageSize, context).start();
}

class Amqp10 implements QueueConnector {
  readonly name: string;
  readonly #address: ServerAddress;
  readonly #maxMessageSize: number;
  readonly #links: Links;
  readonly #checkOptions: (options: Options | undefined) => void;
  readonly #outlets = new Map<string, Outlet>();
  /** The broker's own address for each of our reply queues. */
  readonly #replyAddresses = new Map<string, string>();
  #sender!: Link<Peer>;

  constructor(address: ServerAddress, maxMessageSize: number, context: ConnectorContext) {
    this.name = context.name;
    this.#address = address;
    this.#maxMessageSize = maxMessageSize;
    this.#links = new Links(context, `AMQP at ${address.host}:${address.port}`);
    this.#checkOptions = optionWarner(context);
  }

  get problem(): string | undefined {
    return this.#links.problem;
  }

  async start(): Promise<this> {
    this.#sender = await this.#links.open((lost) => Peer.open(this.#address, lost));
    return this;
  }

  vet({ to, message }: Send): void {
    if (to.kind === 'topic') throw new NotSent('it has no topics');
    const size = message.body.length + sizeOfAttributes(message.headers);
    sized(message, size, this.#maxMessageSize, '`maxMessageSize`');
  }

  async send(sends: readonly Send[]): Promise<void> {
    for (const send of sends) this.vet(send);
    const peer = await this.#sender.ready();
    await Promise.all(sends.map((send) => this.#send(peer, send)));
  }

  /** The queue is made by its first send or its consumer, whichever comes first. */
  async prepare({ options }: Source): Promise<void> {
    this.#checkOptions(options);
  }

  consume({ queue, prefetch, temporary }: Source, receive: (delivery: Delivery) => void): Promise<Consumer> {
    return this.#links.open(async (lost) => {
      const peer = await Peer.open(this.#address, lost);
      try {
        const source = temporary ? { dynamic: true, capabilities: temporaryQueue } : await made(peer, queue);
        const address = await new Inlet(peer, lost).consume(source, prefetch, receive);
        if (temporary) this.#replyAddresses.set(queue, address);
        return peer;
      } catch (error) {
        await peer.close();
        throw error;
      }
    });
  }

  async list(known: readonly string[]): Promise<QueueDepth[]> {
    const counted = await (
      await this.#sender.ready()
    ).manage(async (session) => {
      const depths = await Promise.all(known.map(async (name) => ({ name, depth: await session.depth(name) })));
      return depths.filter((each): each is typeof each & QueueDepth => each.depth !== undefined);
    });
    return counted ?? known.map((name) => ({ name, depth: null }));
  }

  async browse(queue: string, limit: number): Promise<Message[]> {
    const messages: Message[] = [];
    await this.#scan(queue, limit, async (found) => messages.push(...found.map(({ message }) => message)) < limit);
    return messages;
  }

  async take(queue: string, id: string | undefined, each: (delivery: Delivery) => Promise<void>): Promise<number> {
    let taken = 0;
    await this.#scan(queue, Infinity, async (found) => {
      const wanted = id === undefined ? found : found.filter(({ message }) => message.id === id).slice(0, 1);
      taken += wanted.length;
      await allOf(wanted.map(each));
      return id === undefined || taken === 0;
    });
    return taken;
  }

  close(): Promise<void> {
    return this.#links.close();
  }

  #send(peer: Peer, { to, message }: Send): Promise<void> {
    this.#checkOptions(to.options);
    const key = `${to.kind} ${to.name}`;
    const outlet = this.#outlets.get(key) ?? this.#openOutlet(peer, key, to);
    const sent = outlet.send(toAmqp(message, this.#replyAddressOf(message)));
    if (to.kind === 'queue') return sent;
    return sent
      .catch((error: unknown) => {
        if (!(error instanceof Unroutable)) throw error;
      })
      .finally(() => outlet.isIdle && outlet.close());
  }

  #openOutlet(peer: Peer, key: string, { kind, name }: Send['to']): Outlet {
    const target = kind === 'queue' ? made(peer, name) : Promise.resolve({ address: name });
    const outlet: Outlet = new Outlet(
      peer,
      target,
      () => this.#outlets.get(key) === outlet && this.#outlets.delete(key),
    );
    this.#outlets.set(key, outlet);
    return outlet;
  }

  #replyAddressOf({ replyTo }: Message): string | undefined {
    if (replyTo === undefined || !isReplyQueue(replyTo)) return replyTo;
    const address = this.#replyAddresses.get(replyTo);
    if (!address) throw new NotSent('the broker has not made a queue for the reply');
    return address;
  }

  /** Holds up to `most` of the waiting messages, and then gives back what `visit` left. That gives false to stop. */
  async #scan(queue: string, most: number, visit: (found: Received[]) => Promise<boolean>): Promise<void> {
    const [listed] = await this.list([queue]);
    if (!listed) return;
    const peer = await Peer.open(this.#address, () => {});
    try {
      const inlet = new Inlet(peer, () => {});
      const worn: Received[] = [];
      for (let left = Math.min(most, listed.depth ?? Infinity); left > 0; left -= fetchedAtOnce) {
        const found = await inlet.fetch(peer.terminusOf(queue), Math.min(left, fetchedAtOnce));
        worn.push(...found.filter(({ returns }) => returns >= mostReturns));
        if (!(await visit(found)) || found.length < fetchedAtOnce) break;
      }
      // Looking may count as a return. A fresh copy starts again from none.
      for (const delivery of worn.filter(({ isAcknowledged }) => !isAcknowledged)) {
        await this.send([{ connector: this, to: { kind: 'queue', name: queue }, message: delivery.message }]);
        await delivery.acknowledge();
      }
    } finally {
      await peer.close();
    }
  }
}

const temporaryQueue = ['temporary-queue', 'rabbitmq:temporary-queue'];

async function made(peer: Peer, queue: string) {
  await peer.manage((session) => session.declareQueue(queue));
  return peer.terminusOf(queue);
}
