import { routeDelayed } from '../../../delivery/delay-lanes.ts';
import { ownHeaders } from '../../../delivery/headers.ts';
import type { Clock } from '../../../engine/clock.ts';
import type { Connection, ConnectorContext } from '../../connection.ts';
import { PatientBatches, type Batches } from '../batches.ts';
import { NotSent } from '../contract.ts';
import type { Consumer, Options, QueueConnector, QueueDepth, Send, Source } from '../contract.ts';
import { optionWarner } from '../ignored-options.ts';
import { Links, type Link } from '../link.ts';
import { subscriptionHeader, type Lost, type Parcel, type Receive, type Service } from './service.ts';

const ownPrefix = 'millrace.';
const mostInBatch = 1000;

/** One of the queues of runner/delivery/delay-lanes.ts, under the name of any group. */
export const isDelayLane = (queue: string) => /\.delay\.\d+[ms]$/.test(queue);

export function openService<Entry>(service: Service<Entry>, context: ConnectorContext): Promise<QueueConnector> {
  return new ServiceConnector(service, context).start();
}

/** A send, with the form in which the service takes it. */
class Encoded<Entry> implements Send {
  readonly connector;
  readonly to;
  readonly message;
  readonly due;
  readonly queue: string;
  readonly parcel: Parcel<Entry>;

  constructor({ connector, to, message, due }: Send, queue: string, parcel: Parcel<Entry>) {
    this.connector = connector;
    this.to = to;
    this.message = message;
    this.due = due;
    this.queue = queue;
    this.parcel = parcel;
  }
}

class ServiceConnector<Entry> implements QueueConnector {
  readonly name: string;
  readonly browse: QueueConnector['browse'];
  readonly take: QueueConnector['take'];
  readonly #service: Service<Entry>;
  readonly #clock: Clock;
  readonly #links: Links;
  readonly #checkOptions: (options: Options | undefined) => void;
  readonly #checkSendOptions: (options: Options | undefined) => void;
  readonly #outlets = new Map<string, Batches<Parcel<Entry>>>();
  readonly #made = new Set<string>();
  #health!: Link<Connection & { lost: Lost }>;

  constructor(service: Service<Entry>, context: ConnectorContext) {
    this.name = context.name;
    this.browse = service.browse?.bind(service);
    this.take = service.take?.bind(service);
    this.#service = service;
    this.#clock = context.clock;
    this.#links = new Links(context, service.description);
    this.#checkOptions = optionWarner(context, service.knownOption);
    this.#checkSendOptions = optionWarner(context);
  }

  get problem(): string | undefined {
    return this.#links.problem;
  }

  async start(): Promise<this> {
    try {
      this.#health = await this.#links.open(async (lost) => {
        await this.#service.check();
        return { lost, async close() {} };
      });
    } catch (error) {
      await this.#service.close();
      throw error;
    }
    return this;
  }

  vet(send: Send): Send {
    // A delayed message must suit both its lane and its queue.
    if (send.due !== undefined) for (const each of routeDelayed([send], this.#clock)) this.#encode(each);
    return this.#encode(send);
  }

  async send(sends: readonly Send[]): Promise<void> {
    const addressed = sends.map((send) => {
      const { queue, parcel } = send instanceof Encoded ? (send as Encoded<Entry>) : this.#encode(send);
      return { queue, parcel: { entry: parcel.entry, size: parcel.size, failure: undefined as unknown } };
    });
    const stored = addressed.map(({ queue, parcel }) => this.#outlet(queue).add(parcel));
    await (stored.length === 1 ? stored[0] : Promise.all(stored));
    for (const { parcel } of addressed) if (parcel.failure) throw parcel.failure;
  }

  async prepare(source: Source): Promise<void> {
    this.#checkOptions(source.options);
    if (!this.#health.session) return;
    // What is wrong with a queue is its consumer's to report.
    await Promise.allSettled(this.#sourcesOf(source).map((each) => this.#service.make(each.queue, each)));
  }

  async consume(source: Source, receive: Receive): Promise<Consumer> {
    const links = await Promise.all(
      this.#sourcesOf(source).map((each) =>
        this.#links.open(async (lost) => {
          await this.#health.ready();
          await this.#service.make(each.queue, each);
          return this.#service.read(each, receive, lost);
        }),
      ),
    );
    return { close: async () => void (await Promise.all(links.map((link) => link.close()))) };
  }

  async list(known: readonly string[]): Promise<QueueDepth[]> {
    await this.#health.ready();
    const depths: QueueDepth[] = [];
    for (const name of known) {
      const depth = await this.#service.depth(this.#nameOf(name));
      if (depth !== undefined) depths.push({ name, depth });
    }
    return depths;
  }

  async close(): Promise<void> {
    await this.#links.close();
    await this.#service.close();
  }

  /** Each group has delay lanes of its own, or every group would send each delayed message on. */
  #nameOf(queue: string): string {
    const { group } = this.#service;
    return group && isDelayLane(queue) && queue.startsWith(ownPrefix)
      ? `${group}.${queue.slice(ownPrefix.length)}`
      : queue;
  }

  #retryQueueOf(queue: string, subscription: string | undefined): string | undefined {
    const { group } = this.#service;
    return group && !isDelayLane(queue) ? `${queue}.${subscription ?? group}.retry` : undefined;
  }

  #sourcesOf(source: Source): Source[] {
    const retries = this.#retryQueueOf(source.queue, this.#service.subscriptionIn?.(source));
    const main = { ...source, queue: this.#nameOf(source.queue) };
    return retries ? [main, { ...source, queue: retries, options: undefined }] : [main];
  }

  #encode(send: Send): Encoded<Entry> {
    const queue = this.#queueFor(send);
    return new Encoded(send, queue, this.#service.encode(queue, send.message));
  }

  #queueFor({ to, message }: Send): string {
    if (to.kind !== 'queue') throw new NotSent(`it has only queues, and no ${to.kind} ${to.name}`);
    this.#checkSendOptions(to.options);
    const { headers } = message;
    const subscription = this.#service.subscriptionIn && headers[subscriptionHeader];
    return (ownHeaders.failedRuns in headers && this.#retryQueueOf(to.name, subscription)) || this.#nameOf(to.name);
  }

  #outlet(queue: string): Batches<Parcel<Entry>> {
    let outlet = this.#outlets.get(queue);
    if (!outlet) {
      const isFull = (parcels: readonly unknown[]) => parcels.length === mostInBatch;
      this.#outlets.set(
        queue,
        (outlet = new PatientBatches<Parcel<Entry>>((parcels) => this.#store(queue, parcels), isFull)),
      );
    }
    return outlet;
  }

  async #store(queue: string, parcels: Parcel<Entry>[]): Promise<void> {
    const { lost } = await this.#health.ready();
    let isStored = false;
    try {
      if (!this.#made.has(queue)) await this.#service.make(queue);
      this.#made.add(queue);
      await this.#service.store(queue, parcels);
      isStored = parcels.some(({ failure }) => !failure);
    } finally {
      if (!isStored) {
        // The queue may have been deleted, or the whole service may be down.
        this.#made.delete(queue);
        this.#service.check().catch(lost);
      }
    }
  }
}
