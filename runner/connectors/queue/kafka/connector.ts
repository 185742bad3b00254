import { Admin, compatibilityPartitioner, findErrorBy, Producer } from '@platformatic/kafka';
import type { BaseOptions, MessageToProduce } from '@platformatic/kafka';
import type { ConnectorOf } from '../../../../language/flow/connector.ts';
import { SetupError } from '../../../engine/failure.ts';
import type { ConnectorContext } from '../../connection.ts';
import { NotSent, type Delivery, type Message, type QueueConnector, type Source } from '../contract.ts';
import { serverAddress } from '../server-address.ts';
import { openService } from '../service/connector.ts';
import { Window } from '../service/progress.ts';
import { inRequests, leaseSeconds, retrying, sized, sizeOfParcel } from '../service/service.ts';
import type { Lost, Parcel, Receive, Service } from '../service/service.ts';
import { Backlog } from './backlog.ts';
import type { Group } from './consumer.ts';
import { explain, isUnknownTopic, plainly } from './errors.ts';
import { toKafka } from './messages.ts';
import { GroupMember } from './reader.ts';

const schemes = { kafka: { port: 9092 }, 'kafka+ssl': { port: 9093, secure: true } } as const;
const allReplicas = -1;
const brokerDefault = -1;
const longestSession = 1800;
/** The header of a batch of records, which counts towards the broker's limit. */
const batchFraming = 61;

export async function open(settings: ConnectorOf<'kafka'>, context: ConnectorContext): Promise<QueueConnector> {
  const { host, port, username, password, tls } = await serverAddress(settings, schemes, context);
  leaseSeconds(settings.lease, longestSession, context.name);
  const options = {
    clientId: `millrace-${context.name}`,
    bootstrapBrokers: [{ host, port }, ...(settings.brokers ?? [])] as BaseOptions['bootstrapBrokers'],
    timeout: 20_000,
    retries: 4,
    retryDelay: (_client: object, _operation: string, attempt: number) => 50 * 2 ** attempt,
    ...(tls && { tls }),
    ...(username !== undefined && { sasl: { mechanism: settings.mechanism, username, password } }),
  };
  return openService(new Kafka(options, settings, `Kafka at ${host}:${port}`), context);
}

function checkName(topic: string): void {
  if (!/^[\w.-]{1,249}$/.test(topic))
    throw new NotSent(`"${topic}" cannot name a Kafka topic: use up to 249 letters, digits, dots, - and _`);
}

class Kafka implements Service<MessageToProduce> {
  readonly description: string;
  readonly group: string;
  readonly #options: BaseOptions;
  readonly #settings: ConnectorOf<'kafka'>;
  readonly #producer: Producer;
  #turn = 0;

  constructor(options: BaseOptions, settings: ConnectorOf<'kafka'>, description: string) {
    this.description = description;
    this.group = settings.group;
    this.#options = options;
    this.#settings = settings;
    // A key goes to the partition that the Java client would pick, and no key to the first.
    this.#producer = new Producer({ ...options, partitioner: compatibilityPartitioner });
  }

  async check(): Promise<void> {
    await this.#producer.metadata({ topics: [], forceUpdate: true, retries: 0 }).catch((error: Error) => {
      if (!findErrorBy(error, 'code', 'PLT_KFK_AUTHENTICATION')) explain(error);
      throw new SetupError(`it refused the user name, password or mechanism (${plainly(error).message})`);
    });
  }

  async make(topic: string): Promise<void> {
    const find = () => this.#producer.metadata({ topics: [topic], autocreateTopics: true, forceUpdate: true });
    checkName(topic);
    try {
      await find();
    } catch (error) {
      if (!isUnknownTopic(error)) explain(error);
      await this.#create(topic);
      await retrying(find, isUnknownTopic).catch(explain);
    }
  }

  encode(topic: string, message: Message): Parcel<MessageToProduce> {
    checkName(topic);
    const { entry, size } = toKafka(topic, message);
    return sized(entry, size + batchFraming, this.#settings.maxMessageSize, '`maxMessageSize`');
  }

  /** One request at a time, so that a retry cannot overtake. */
  async store(_topic: string, parcels: readonly Parcel<MessageToProduce>[]): Promise<void> {
    if (this.#settings.spread) for (const { entry } of parcels) if (!entry.key) entry.partition = this.#turn++;
    let failure: unknown;
    for (const batch of inRequests(parcels, Infinity, this.#settings.maxMessageSize, sizeOfParcel)) {
      const request = { messages: batch.map(({ entry }) => entry), acks: allReplicas };
      if (!failure) await this.#producer.send(request).catch((error: unknown) => (failure = plainly(error)));
      for (const parcel of batch) parcel.failure = failure;
    }
  }

  async read({ queue, prefetch }: Source, receive: Receive, lost: Lost) {
    return new GroupMember(this.#groupOf(queue), this.#settings.lease, queue, new Window(prefetch, receive), lost);
  }

  depth(topic: string): Promise<number | undefined> {
    return this.#backlogOf(topic).count();
  }

  browse(topic: string, limit: number): Promise<Message[]> {
    return this.#backlogOf(topic).browse(limit);
  }

  take(topic: string, id: string | undefined, each: (delivery: Delivery) => Promise<void>): Promise<number> {
    return this.#backlogOf(topic).take(id, each, async (messages) => {
      const parcels = messages.map((message) => this.encode(topic, message));
      await this.store(topic, parcels);
      for (const { failure } of parcels) if (failure) throw failure;
    });
  }

  close(): Promise<void> {
    return this.#producer.close();
  }

  /** Each topic has a group of its own, so that one flow's start does not rebalance the others. */
  #groupOf(topic: string): Group {
    const given = this.#settings.groupIds?.find(({ name }) => name === topic);
    return { ...this.#options, groupId: given?.value ?? `${this.group}.${topic}` };
  }

  #backlogOf(topic: string): Backlog {
    return new Backlog(this.#groupOf(topic), topic);
  }

  /** For a broker that makes no topics by itself. */
  async #create(topic: string): Promise<void> {
    const admin = new Admin(this.#options);
    try {
      await admin.createTopics({ topics: [topic], partitions: brokerDefault, replicas: brokerDefault });
    } catch (error) {
      if (findErrorBy(error as Error, 'apiId', 'TOPIC_ALREADY_EXISTS')) return;
      throw new NotSent(`the topic ${topic} is missing, and cannot be made (${plainly(error).message})`);
    } finally {
      await admin.close();
    }
  }
}
