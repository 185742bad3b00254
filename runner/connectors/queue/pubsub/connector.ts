import type { protos } from '@google-cloud/pubsub';
import type { ConnectorOf } from '../../../../language/flow/connector.ts';
import { messageOf, SetupError } from '../../../engine/failure.ts';
import type { ConnectorContext } from '../../connection.ts';
import { NotSent, type Message, type QueueConnector, type Source } from '../contract.ts';
import { isDelayLane, openService } from '../service/connector.ts';
import { browseLeased, readLeased, takeLeased, type LeasingQueue } from '../service/leases.ts';
import { inRequests, leaseSeconds, sizeOfParcel } from '../service/service.ts';
import type { Each, Lost, Parcel, Receive, Service } from '../service/service.ts';
import { call, clientsFor, hasStatus, ignoring, once, status, type Clients } from './client.ts';
import { fromPubsub, mostBytes, toPubsub, type Entry } from './messages.ts';

const mostInRequest = 1000;
/** The range of a subscription's deadline, in seconds. */
const [shortestDeadline, longestDeadline] = [10, 600];
const pullTimeout = { long: 90_000, brief: 5000 };

export async function open(settings: ConnectorOf<'pubsub'>, context: ConnectorContext): Promise<QueueConnector> {
  const lease = leaseSeconds(settings.lease, longestDeadline, context.name);
  return openService(new Pubsub(await clientsFor(settings, context), settings, lease), context);
}

class Pubsub implements Service<Entry> {
  readonly description: string;
  readonly group: string;
  readonly knownOption = /^subscription$/;
  readonly #clients: Clients;
  readonly #project: string;
  readonly #lease: number;

  constructor(clients: Clients, { project, group }: ConnectorOf<'pubsub'>, lease: number) {
    this.description = clients.description;
    this.group = group;
    this.#clients = clients;
    this.#project = project;
    this.#lease = lease;
  }

  subscriptionIn(source: Source | undefined): string | undefined {
    return source?.options?.subscription;
  }

  async check(): Promise<void> {
    const { publisher, subscriber } = this.#clients;
    await Promise.all([publisher.initialize(), subscriber.initialize()]).catch((error: unknown) => {
      throw new SetupError(`it has no credentials that it can use (${messageOf(error)})`);
    });
    await publisher
      .getTopic({ topic: this.#path('topics', 'millrace') }, once)
      .catch(ignoring(status.notFound, status.denied))
      .catch((error: unknown) => {
        if (!hasStatus(error, status.unauthenticated) && !messageOf(error).includes('invalid_grant')) throw error;
        throw new SetupError(`it refused the credentials (${messageOf(error)})`);
      });
  }

  /** An account that may only publish or subscribe is denied a look, and then uses what is there. */
  async make(queue: string, source?: Source): Promise<void> {
    const { publisher, subscriber } = this.#clients;
    const [topic, name] = [this.#path('topics', queue), this.#subscriptionOf(queue, source)];
    const isRead = async () => {
      if (source) return Boolean(await subscriber.getSubscription({ subscription: name }, once));
      const [names] = await publisher.listTopicSubscriptions({ topic, pageSize: 1 }, { ...once, autoPaginate: false });
      return names.length > 0;
    };
    // A topic with no subscription drops what it is sent.
    if (await call(isRead).catch((error) => hasStatus(error, status.denied) || ignoring(status.notFound)(error)))
      return;
    await call(() => publisher.createTopic({ name: topic }, once)).catch(ignoring(status.alreadyExists, status.denied));
    const subscription = {
      name,
      topic,
      ackDeadlineSeconds: Math.max(shortestDeadline, this.#lease),
      // A message that waits in a lane, or is being looked at, would hide the others of its key.
      enableMessageOrdering: !isDelayLane(queue) && !queue.endsWith('.dlq'),
      // By default it would be deleted after 31 quiet days.
      expirationPolicy: {},
    };
    await call(() => subscriber.createSubscription(subscription, once)).catch(ignoring(status.alreadyExists));
  }

  encode(queue: string, message: Message): Parcel<Entry> {
    this.#subscriptionOf(queue);
    return toPubsub(message);
  }

  /** All the messages of a request must have the same ordering key. */
  async store(queue: string, parcels: readonly Parcel<Entry>[]): Promise<void> {
    const topic = this.#path('topics', queue);
    const publish = async (line: Parcel<Entry>[]) => {
      let failure: unknown;
      for (const batch of inRequests(line, mostInRequest, mostBytes, sizeOfParcel)) {
        const request = () =>
          this.#clients.publisher.publish({ topic, messages: batch.map(({ entry }) => entry) }, once);
        if (!failure) await call(request).catch((error: unknown) => (failure = error));
        for (const parcel of batch) parcel.failure = failure;
      }
    };
    await Promise.all([...Map.groupBy(parcels, ({ entry }) => entry.orderingKey).values()].map(publish));
  }

  async read(source: Source, receive: Receive, lost: Lost) {
    const leasing = this.#leasing(this.#subscriptionOf(source.queue, source), this.subscriptionIn(source));
    return readLeased(leasing, source, receive, lost);
  }

  depth(queue: string): Promise<null | undefined> {
    const find = () => this.#clients.publisher.getTopic({ topic: this.#path('topics', queue) }, once);
    return call(find)
      .catch(ignoring(status.denied))
      .then(() => null, ignoring(status.notFound));
  }

  async browse(queue: string, limit: number): Promise<Message[]> {
    return browseLeased(await this.#existing(queue), limit);
  }

  async take(queue: string, id: string | undefined, each: Each): Promise<number> {
    return takeLeased(await this.#existing(queue), id, each);
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#clients.publisher.close(), this.#clients.subscriber.close()]);
  }

  #path(collection: 'topics' | 'subscriptions', name: string): string {
    if (/^(?!goog)[a-z][\w.~+%-]{2,254}$/i.test(name)) return `projects/${this.#project}/${collection}/${name}`;
    const rule = 'use 3 to 255 letters, digits and -_.~+%, starting with a letter and not with "goog"';
    throw new NotSent(`"${name}" cannot be a name on Pub/Sub: ${rule}`);
  }

  #subscriptionOf(queue: string, source?: Source): string {
    return this.#path('subscriptions', this.subscriptionIn(source) ?? `${queue}.${this.group}`);
  }

  async #existing(queue: string): Promise<LeasingQueue | undefined> {
    if ((await this.depth(queue)) === undefined) return undefined;
    const subscription = this.#subscriptionOf(queue);
    await call(() => this.#clients.subscriber.getSubscription({ subscription }, once)).catch((error: unknown) => {
      throw hasStatus(error, status.notFound) ? new Error(`there is no subscription ${subscription}`) : error;
    });
    return this.#leasing(subscription);
  }

  #leasing(subscription: string, named?: string): LeasingQueue {
    const { subscriber } = this.#clients;
    const forAll = async (handles: string[], request: (ackIds: string[]) => Promise<unknown>) =>
      void (await Promise.all(inRequests(handles, mostInRequest).map((ackIds) => call(() => request(ackIds)))));
    const headers = { 'x-goog-request-params': `subscription=${encodeURIComponent(subscription)}` };

    // Only the inner call can be cancelled, and a pull that was left open would take messages for no one.
    async function pullOnce(maxMessages: number, signal: AbortSignal, timeout: number) {
      signal.throwIfAborted();
      const options = { ...once, timeout, otherArgs: { headers } };
      const pulling: Promise<[protos.google.pubsub.v1.IPullResponse]> & { cancel(): void } = subscriber.innerApiCalls
        .pull!({ subscription, maxMessages }, options);
      const cancel = () => pulling.cancel();
      signal.addEventListener('abort', cancel);
      const answer = await pulling
        .catch(ignoring(status.deadlineExceeded))
        .finally(() => signal.removeEventListener('abort', cancel));
      return answer?.[0].receivedMessages?.map((received) => fromPubsub(received, named)) ?? [];
    }

    return {
      seconds: this.#lease,
      firstSeconds: Math.min(shortestDeadline, this.#lease),
      mostInPull: mostInRequest,
      pull: (count, signal, isBrief) =>
        call(() => pullOnce(count, signal, pullTimeout[isBrief ? 'brief' : 'long']), signal),
      extend: (handles, ackDeadlineSeconds) =>
        forAll(handles, (ackIds) => subscriber.modifyAckDeadline({ subscription, ackIds, ackDeadlineSeconds }, once)),
      remove: (handles) =>
        forAll(handles, (ackIds) =>
          // With exactly-once delivery, an id that has lapsed is refused. That message is handed out again.
          subscriber.acknowledge({ subscription, ackIds }, once).catch(ignoring(status.invalidArgument)),
        ),
    };
  }
}
