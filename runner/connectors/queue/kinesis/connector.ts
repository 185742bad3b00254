import { setTimeout as sleep } from 'node:timers/promises';
import { Kinesis, type StreamDescriptionSummary } from '@aws-sdk/client-kinesis';
import type { ConnectorOf } from '../../../../language/flow/connector.ts';
import type { ConnectorContext } from '../../connection.ts';
import { NotSent, type Message, type QueueConnector, type Source } from '../contract.ts';
import { awsConfig, awsPlace, checkAws, ignoring, isNamed } from '../service/aws.ts';
import { isDelayLane, openService } from '../service/connector.ts';
import { Window } from '../service/progress.ts';
import { inRequests, retrying, sizeLimit, sizeOfParcel, storeInParts } from '../service/service.ts';
import type { Each, Lost, Parcel, Receive, Service } from '../service/service.ts';
import { browseStream, takeFromStream } from './backlog.ts';
import { localCheckpoints, type Checkpoints } from './checkpoints.ts';
import { StreamReader } from './reader.ts';
import { needsHeaders, toRecord, type Entry } from './records.ts';
import type { Stream } from './shards.ts';

const mostInRequest = 500;
const mostBytesInRequest = 5 * 2 ** 20;
/** Of a stream that has been set to take large records. */
const largestRecord = 10 * 2 ** 20;
/** The default, one day, would lose a weekend's dead letters. */
const retentionHours = 7 * 24;
const missing = /^ResourceNotFoundException$/;
const isOverLimit = (error: unknown) => isNamed(error, /^LimitExceededException$/);

function checkName(queue: string): void {
  if (!/^[\w.-]{1,128}$/.test(queue))
    throw new NotSent(`"${queue}" cannot name a Kinesis stream: use up to 128 letters, digits, dots, - and _`);
}

export async function open(settings: ConnectorOf<'kinesis'>, context: ConnectorContext): Promise<QueueConnector> {
  const checkpoints = (await context.sharedState?.()) ?? localCheckpoints(context);
  return openService(new Streams(settings, checkpoints, context), context);
}

class Streams implements Service<Entry> {
  readonly description: string;
  readonly group: string;
  readonly #settings: ConnectorOf<'kinesis'>;
  readonly #checkpoints: Checkpoints;
  readonly #client: Kinesis;
  readonly #mostBytes: number;
  readonly #making = new Map<string, Promise<void>>();

  constructor(settings: ConnectorOf<'kinesis'>, checkpoints: Checkpoints, context: ConnectorContext) {
    this.#mostBytes = sizeLimit(settings.maxMessageSize, largestRecord, context.name);
    this.#client = new Kinesis(awsConfig(settings, context));
    this.description = awsPlace('Kinesis', settings);
    this.group = settings.group;
    this.#settings = settings;
    this.#checkpoints = checkpoints;
  }

  check(): Promise<void> {
    return checkAws(this.#describe('millrace'), missing);
  }

  /** Making a stream takes seconds, so all who want it meanwhile share the wait. */
  make(queue: string): Promise<void> {
    const making = this.#making.get(queue) ?? this.#makeIfMissing(queue).finally(() => this.#making.delete(queue));
    this.#making.set(queue, making);
    return making;
  }

  encode(queue: string, message: Message): Parcel<Entry> {
    checkName(queue);
    const withHeaders = this.#settings.keepHeaders || isDelayLane(queue) || needsHeaders(message);
    return toRecord(message, withHeaders, this.#mostBytes);
  }

  async store(queue: string, parcels: readonly Parcel<Entry>[]): Promise<void> {
    const attempt = async (batch: readonly Parcel<Entry>[]) => {
      const request = { StreamName: queue, Records: batch.map(({ entry }) => entry) };
      const { Records = [] } = await this.#client.putRecords(request);
      for (const [index, { ErrorCode, ErrorMessage }] of Records.entries()) {
        if (ErrorCode) batch[index]!.failure = new Error(`${ErrorCode}: ${ErrorMessage}`);
      }
      // A record fails only for throttling or a fault of the server's.
      return batch.filter(({ failure }) => failure);
    };
    // One request keeps no order, so it holds one record of each key, and the next of that key waits for it.
    let lines = [...Map.groupBy(parcels, ({ entry }) => entry.PartitionKey).values()];
    for (let turn = 0; lines.length > 0; turn++) {
      const heads = lines.map((line) => line[turn]!);
      const requests = inRequests(heads, mostInRequest, mostBytesInRequest, sizeOfParcel);
      await Promise.all(requests.map((request) => storeInParts(request, attempt)));
      for (const line of lines) {
        const { failure } = line[turn]!;
        if (failure) for (const later of line.splice(turn + 1)) later.failure = failure;
      }
      lines = lines.filter((line) => line.length > turn + 1);
    }
  }

  async read({ queue, prefetch }: Source, receive: Receive, lost: Lost) {
    return new StreamReader(this.#streamOf(await this.#describe(queue)), new Window(prefetch, receive), lost);
  }

  async browse(queue: string, limit: number): Promise<Message[]> {
    const found = await this.#describe(queue).catch(ignoring(missing));
    return found ? browseStream(this.#streamOf(found), limit) : [];
  }

  async take(queue: string, id: string | undefined, each: Each): Promise<number> {
    const found = await this.#describe(queue).catch(ignoring(missing));
    return found ? takeFromStream(this.#streamOf(found), id, each) : 0;
  }

  depth(queue: string): Promise<null | undefined> {
    return this.#describe(queue).then(() => null, ignoring(missing));
  }

  async close(): Promise<void> {
    this.#client.destroy();
  }

  async #makeIfMissing(StreamName: string): Promise<void> {
    let stream = await this.#describe(StreamName).catch(ignoring(missing));
    const create = () => this.#client.createStream({ StreamName, ShardCount: 1 });
    const isNew = !stream && (await retrying(create, isOverLimit).catch(ignoring(/^ResourceInUseException$/)));
    for (let pause = 25; !stream || stream.StreamStatus === 'CREATING'; pause *= 2) {
      if (pause > 30_000) throw new Error(`the stream ${StreamName} is still being made`);
      await sleep(pause);
      stream = await this.#describe(StreamName);
    }
    const retain = () =>
      this.#client.increaseStreamRetentionPeriod({ StreamName, RetentionPeriodHours: retentionHours });
    if (isNew) await retrying(retain, isOverLimit);
  }

  #streamOf({ StreamName, StreamARN, StreamCreationTimestamp }: StreamDescriptionSummary): Stream {
    return {
      client: this.#client,
      name: StreamName!,
      keyOf: (shard) => `kinesis ${this.group} ${StreamARN} ${StreamCreationTimestamp?.getTime()} ${shard}`,
      checkpoints: this.#checkpoints,
      pollInterval: this.#settings.pollInterval,
    };
  }

  async #describe(StreamName: string) {
    checkName(StreamName);
    const describe = () => this.#client.describeStreamSummary({ StreamName });
    return (await retrying(describe, isOverLimit)).StreamDescriptionSummary!;
  }
}
