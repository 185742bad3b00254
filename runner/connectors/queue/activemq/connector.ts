import type { ConnectorOf } from '../../../../language/flow/connector.ts';
import { topicMatcher } from '../../../../language/flow/triggers/topic.ts';
import { SetupError } from '../../../engine/failure.ts';
import type { ConnectorContext } from '../../connection.ts';
import type { Consumer, Delivery, Message, QueueConnector, QueueDepth, Send, Source } from '../contract.ts';
import { HandedOut } from '../handed-out.ts';
import { optionWarner } from '../ignored-options.ts';
import { Links, type Dial, type Link } from '../link.ts';
import { serverAddress, type ServerAddress } from '../server-address.ts';
import { topicHeader } from '../topics.ts';
import { Commits } from './commits.ts';
import { addressOf, fromStomp } from './messages.ts';
import { Refused, Stomp, type Frame, type Headers } from './stomp.ts';

const plain = { port: 61613 };
const secure = { port: 61612, secure: true } as const;
const schemes = { stomp: plain, tcp: plain, 'stomp+ssl': secure, ssl: secure };
/** By default, the broker shows a browser no more than this, and a selector no more than half of it. */
const browsable = 400;
const patience = 1000;

export async function open(settings: ConnectorOf<'activemq'>, context: ConnectorContext): Promise<QueueConnector> {
  return new ActiveMq(await serverAddress(settings, schemes, context), context).start();
}

class ActiveMq implements QueueConnector {
  readonly name: string;
  readonly atomicScope = this;
  readonly #address: ServerAddress;
  readonly #links: Links;
  readonly #checkOptions: ReturnType<typeof optionWarner>;
  /** Subscriptions that must be made before anything is sent. */
  readonly #unmade = new Set<Source>();
  /** The broker knows a temporary queue by another name, and only on the connection that made it. */
  readonly #replyQueues = new Map<string, Link<Commits>>();
  #sender!: Link<Commits>;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(address: ServerAddress, context: ConnectorContext) {
    this.name = context.name;
    this.#address = address;
    this.#checkOptions = optionWarner(context);
    this.#links = new Links(context, `ActiveMQ at ${address.host}:${address.port}`);
  }

  get problem(): string | undefined {
    return this.#links.problem;
  }

  async start(): Promise<this> {
    this.#sender = await this.#links.open(async (lost) => {
      await this.#makeSubscriptions();
      return new Commits(await Stomp.open(this.#address, undefined, lost));
    });
    return this;
  }

  vet({ to }: Send): void {
    addressOf(to);
  }

  async send(sends: readonly Send[]): Promise<void> {
    for (const { to } of sends) this.#checkOptions(to.options);
    const link = this.#replyQueues.get(sends[0]?.message.replyTo ?? '') ?? this.#sender;
    await (await link.ready()).store(sends);
  }

  async prepare(source: Source): Promise<void> {
    this.#checkOptions(source.options);
    if (source.topic === undefined) return;
    this.#unmade.add(source);
    const { session } = this.#sender;
    if (session) await this.#makeSubscriptions().catch((error: Error) => session.stomp.abandon(error));
  }

  async consume(source: Source, receive: (delivery: Delivery) => void): Promise<Consumer> {
    const { queue, topic, prefetch } = source;
    const destination = this.#queueAddress(queue);
    const matches = topicMatcher(topic ?? '');
    const dial: Dial<Commits> = async (lost) => {
      const stomp = await Stomp.open(this.#address, clientIdOf(source), lost);
      const commits = new Commits(stomp);
      const fromTopic = (frame: Frame) => {
        const delivery = deliveryOf(frame, commits);
        const name = delivery.message.headers[topicHeader] ?? '';
        if (matches(name) && !name.startsWith('ActiveMQ.Advisory.')) receive(delivery);
        else delivery.acknowledge().catch(lost);
      };
      try {
        await stomp.subscribe({ destination, ...byHand(prefetch) }, (frame) => receive(deliveryOf(frame, commits)));
        if (topic !== undefined) await stomp.subscribe({ ...durable(queue, topic), ...byHand(prefetch) }, fromTopic);
      } catch (error) {
        await stomp.close();
        throw error;
      }
      return commits;
    };
    const link = await this.#links.open(topic === undefined ? dial : (lost) => this.#inTurn(() => dial(lost)));
    if (source.temporary) this.#replyQueues.set(queue, link);
    return {
      close: () => {
        this.#replyQueues.delete(queue);
        return link.close();
      },
    };
  }

  async list(known: readonly string[]): Promise<QueueDepth[]> {
    const depths: QueueDepth[] = [];
    for (const name of known) {
      let depth = 0;
      await this.#look(name, () => ++depth < browsable);
      depths.push({ name, depth, ...(depth === browsable && { atLeast: true }) });
    }
    return depths;
  }

  async browse(queue: string, limit: number): Promise<Message[]> {
    const messages: Message[] = [];
    if (limit > 0) await this.#look(queue, (frame) => messages.push(fromStomp(frame)) < limit);
    return messages;
  }

  async take(queue: string, id: string | undefined, each: (delivery: Delivery) => Promise<void>): Promise<number> {
    // A message that is sent on and comes back has the same id, and is not taken twice.
    const seen = new Set<string>();
    for (let taken = 0; ;) {
      const page = new Map<string, string>();
      await this.#look(queue, (frame) => {
        const ours = fromStomp(frame).id;
        if (!seen.has(ours) && (id ?? ours) === ours) page.set(frame.headers['message-id'] ?? '', ours);
        return page.size < (id === undefined ? browsable / 2 : 1);
      });
      if (page.size === 0) return taken;
      for (const ours of page.values()) seen.add(ours);
      taken += await this.#takePage(queue, [...page.keys()], each);
    }
  }

  close(): Promise<void> {
    return this.#links.close();
  }

  /** Those that a consumer holds never come, so it waits only while they keep coming. */
  #takePage(queue: string, ids: string[], each: (delivery: Delivery) => Promise<void>): Promise<number> {
    return this.#briefly(undefined, async (stomp, ended) => {
      const commits = new Commits(stomp);
      const deliveries: Delivery[] = [];
      const selector = `JMSMessageID IN (${ids.map((id) => `'${id.replaceAll("'", "''")}'`).join()})`;
      const timer = setTimeout(ended.resolve, patience);
      await stomp.subscribe({ destination: this.#queueAddress(queue), selector, ...byHand(ids.length) }, (frame) => {
        if (deliveries.push(deliveryOf(frame, commits)) === ids.length) ended.resolve();
        timer.refresh();
      });
      await ended.promise.finally(() => clearTimeout(timer));
      const outcomes = await Promise.allSettled(deliveries.map((delivery) => each(delivery)));
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
      return outcomes.length;
    });
  }

  /** Shows `visit` a queue's messages for as long as it asks for more. */
  #look(queue: string, visit: (frame: Frame) => boolean): Promise<void> {
    return this.#briefly(undefined, async (stomp, ended) => {
      let wantsMore = true;
      await stomp.subscribe({ destination: this.#queueAddress(queue), browser: 'true' }, (frame) => {
        wantsMore &&= frame.headers.browser !== 'end' && visit(frame);
        if (!wantsMore) ended.resolve();
      });
      await ended.promise;
    });
  }

  async #makeSubscriptions(): Promise<void> {
    for (const source of this.#unmade) {
      const headers = { ...durable(source.queue, source.topic ?? ''), ...byHand(1) };
      const make = () => this.#briefly(clientIdOf(source), (stomp) => stomp.subscribe(headers, () => {}));
      await this.#inTurn(make).catch((error: unknown) => {
        // It is refused if a consumer has the subscription open. Any other reason is reported when ours starts.
        if (!(error instanceof Refused)) throw error;
      });
      this.#unmade.delete(source);
    }
  }

  /** A subscription has one connection at a time, so making it and consuming from it must not overlap. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#turn.then(work);
    this.#turn = Promise.allSettled([done]);
    return done;
  }

  /** Works on a connection of its own. `ended` fails if that breaks. */
  async #briefly<T>(
    clientId: string | undefined,
    work: (stomp: Stomp, ended: PromiseWithResolvers<void>) => Promise<T>,
  ) {
    const ended = Promise.withResolvers<void>();
    void Promise.allSettled([ended.promise]);
    const stomp = await Stomp.open(this.#address, clientId, ended.reject);
    return work(stomp, ended).finally(() => stomp.close());
  }

  #queueAddress(name: string): string {
    try {
      return addressOf({ kind: 'queue', name });
    } catch (error) {
      throw new SetupError(`Connector ${this.name}: ${(error as Error).message}.`);
    }
  }
}

const clientIdOf = ({ queue, topic }: Source) => (topic === undefined ? undefined : `millrace.${queue}`);

const byHand = (prefetch: number): Headers => ({ ack: 'client-individual', 'activemq.prefetchSize': String(prefetch) });

/** ActiveMQ's `>` stands only at the end, so a pattern is widened from its first `#`, and matched again on arrival. */
function durable(subscription: string, pattern: string): Headers {
  const destination = `/topic/${pattern.replace(/(?<=^|\.)#(?:\..*)?$/, '>')}`;
  return { destination, 'activemq.subscriptionName': subscription };
}

function deliveryOf(frame: Frame, commits: Commits): Delivery {
  const acknowledge: Delivery['acknowledge'] = (sends = []) => commits.store(sends, frame.headers.ack);
  return new HandedOut(
    fromStomp(frame),
    frame.headers.redelivered === 'true',
    () => !commits.stomp.isOpen,
    acknowledge,
  );
}
