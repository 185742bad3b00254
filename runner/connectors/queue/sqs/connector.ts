import { SQS, type BatchResultErrorEntry } from '@aws-sdk/client-sqs';
import type { ConnectorOf } from '../../../../language/flow/connector.ts';
import type { ConnectorContext } from '../../connection.ts';
import { NotSent, type Message, type QueueConnector, type Source } from '../contract.ts';
import { awsConfig, awsPlace, checkAws, ignoring } from '../service/aws.ts';
import { openService } from '../service/connector.ts';
import { browseLeased, readLeased, takeLeased, type LeasingQueue } from '../service/leases.ts';
import { inRequests, leaseSeconds, sizeLimit, sizeOfParcel, storeInParts } from '../service/service.ts';
import type { Each, Lost, Parcel, Receive, Service } from '../service/service.ts';
import { fromSqs, mostBytes, toSqs, type Entry } from './messages.ts';

const mostInBatch = 10;
const longestWait = 20;
/** A poll that a runner left open may still take messages, which are then hidden for this long. */
const longestFirstLease = 10;
const longestLease = 12 * 3600;
const longestRetention = 14 * 24 * 3600;
const missing = /^QueueDoesNotExist|NonExistentQueue$/;

const isFifo = (queue: string) => queue.endsWith('.fifo');
const errorOf = ({ Code, Message: text }: BatchResultErrorEntry) => new Error(`${Code}: ${text}`);

export function open(settings: ConnectorOf<'sqs'>, context: ConnectorContext): Promise<QueueConnector> {
  return openService(new Sqs(settings, context), context);
}

class Sqs implements Service<Entry> {
  readonly description: string;
  readonly #client: SQS;
  readonly #lease: number;
  readonly #mostBytes: number;
  readonly #context: ConnectorContext;
  readonly #unordered = new Set<string>();
  readonly #urls = new Map<string, string>();
  /** Each name on SQS, with the queue that it stands for. */
  readonly #owners = new Map<string, string>();

  constructor(settings: ConnectorOf<'sqs'>, context: ConnectorContext) {
    this.#lease = leaseSeconds(settings.lease, longestLease, context.name);
    this.#mostBytes = sizeLimit(settings.maxMessageSize, mostBytes, context.name);
    this.#context = context;
    this.#client = new SQS({ ...awsConfig(settings, context), useQueueUrlAsEndpoint: false });
    this.description = awsPlace('SQS', settings);
  }

  check(): Promise<void> {
    return checkAws(this.#client.getQueueUrl({ QueueName: 'millrace' }), missing);
  }

  async make(queue: string): Promise<void> {
    if (await this.#find(queue)) return;
    const Attributes = {
      MessageRetentionPeriod: String(longestRetention),
      ...(isFifo(queue) && { FifoQueue: 'true' }),
    };
    const { QueueUrl } = await this.#client.createQueue({ QueueName: this.#nameOf(queue), Attributes });
    this.#urls.set(queue, QueueUrl!);
  }

  encode(queue: string, message: Message): Parcel<Entry> {
    this.#nameOf(queue);
    return toSqs(message, isFifo(queue), this.#mostBytes);
  }

  async store(queue: string, parcels: readonly Parcel<Entry>[]): Promise<void> {
    const attempt = async (batch: readonly Parcel<Entry>[]) => {
      const Entries = batch.map(({ entry }, index) => ({ ...entry, Id: String(index) }));
      const { Failed = [] } = await this.#client.sendMessageBatch({ QueueUrl: this.#urls.get(queue), Entries });
      for (const failed of Failed) batch[Number(failed.Id)]!.failure = errorOf(failed);
      return batch.filter((_, index) => Failed.some(({ Id, SenderFault }) => Id === String(index) && !SenderFault));
    };
    const batches = inRequests(parcels, mostInBatch, mostBytes, sizeOfParcel);
    if (isFifo(queue)) for (const batch of batches) await storeInParts(batch, attempt);
    else await Promise.all(batches.map((batch) => storeInParts(batch, attempt)));
  }

  async read(source: Source, receive: Receive, lost: Lost) {
    const { queue, isOrdered } = source;
    if (isOrdered && !isFifo(queue) && !this.#unordered.has(queue)) {
      this.#unordered.add(queue);
      const { name, log } = this.#context;
      log('warn', `Connector ${name} cannot keep ${queue} in order: SQS does so only for a name that ends in .fifo.`);
    }
    return readLeased(this.#leasing(this.#urls.get(queue)!), source, receive, lost);
  }

  async depth(queue: string): Promise<number | undefined> {
    const QueueUrl = await this.#find(queue);
    if (!QueueUrl) return undefined;
    const AttributeNames = ['ApproximateNumberOfMessages' as const];
    const { Attributes } = await this.#client.getQueueAttributes({ QueueUrl, AttributeNames });
    return Number(Attributes?.ApproximateNumberOfMessages);
  }

  async browse(queue: string, limit: number): Promise<Message[]> {
    return browseLeased(await this.#existing(queue), limit);
  }

  async take(queue: string, id: string | undefined, each: Each): Promise<number> {
    return takeLeased(await this.#existing(queue), id, each);
  }

  async close(): Promise<void> {
    this.#client.destroy();
  }

  /** SQS allows no dot but that of `.fifo`. */
  #nameOf(queue: string): string {
    const name = queue.replace(/\.(?!fifo$)/g, '-');
    if (name.length > 80 || !/^[\w-]+(?:\.fifo)?$/.test(name))
      throw new NotSent(`"${queue}" cannot name an SQS queue: use up to 80 letters, digits, dots, - and _`);
    const owner = this.#owners.get(name) ?? queue;
    if (owner !== queue) throw new NotSent(`${owner} and ${queue} would both be the SQS queue ${name}`);
    this.#owners.set(name, queue);
    return name;
  }

  async #find(queue: string): Promise<string | undefined> {
    const found = await this.#client.getQueueUrl({ QueueName: this.#nameOf(queue) }).catch(ignoring(missing));
    if (found?.QueueUrl) this.#urls.set(queue, found.QueueUrl);
    return found?.QueueUrl;
  }

  async #existing(queue: string): Promise<LeasingQueue | undefined> {
    const url = await this.#find(queue);
    return url === undefined ? undefined : this.#leasing(url);
  }

  #leasing(QueueUrl: string): LeasingQueue {
    const [client, seconds] = [this.#client, this.#lease];
    const firstSeconds = Math.min(longestFirstLease, seconds);
    return {
      seconds,
      firstSeconds,
      mostInPull: mostInBatch,
      async pull(count, abortSignal, isBrief) {
        const { Messages = [] } = await client.receiveMessage(
          {
            QueueUrl,
            MaxNumberOfMessages: count,
            VisibilityTimeout: firstSeconds,
            // With no wait at all, SQS asks only some of its servers.
            WaitTimeSeconds: isBrief ? 1 : Math.min(longestWait, seconds),
            MessageAttributeNames: ['All'],
            MessageSystemAttributeNames: ['ApproximateReceiveCount', 'SentTimestamp', 'MessageGroupId'],
          },
          { abortSignal },
        );
        return Messages.map(fromSqs);
      },
      extend: (handles, VisibilityTimeout) =>
        forHandles(handles, (entries) =>
          client.changeMessageVisibilityBatch({
            QueueUrl,
            Entries: entries.map((entry) => ({ ...entry, VisibilityTimeout })),
          }),
        ),
      remove: (handles) => forHandles(handles, (Entries) => client.deleteMessageBatch({ QueueUrl, Entries })),
    };
  }
}

/** The sender's fault here is a handle that has lapsed. No retry would help, and SQS hands that message out again. */
async function forHandles(
  handles: string[],
  request: (
    entries: { Id: string; ReceiptHandle: string }[],
  ) => Promise<{ Failed: BatchResultErrorEntry[] | undefined }>,
): Promise<void> {
  const answers = await Promise.all(
    inRequests(handles, mostInBatch).map((batch) =>
      request(batch.map((ReceiptHandle, index) => ({ Id: String(index), ReceiptHandle }))),
    ),
  );
  const failed = answers.flatMap(({ Failed = [] }) => Failed).find(({ SenderFault }) => !SenderFault);
  if (failed) throw errorOf(failed);
}
