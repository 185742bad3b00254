import { setTimeout as sleep } from 'node:timers/promises';
import { Kinesis } from '@aws-sdk/client-kinesis';
import type { ConnectorOf } from '../../../../language/flow/connector.ts';
import type { ConnectorContext } from '../../connection.ts';
import type { Message, QueueConnector, Source } from '../contract.ts';
import { awsConfig, awsPlace, checkAws, ignoring, isNamed } from '../service/aws.ts';
import { isDelayLane, openService } from '../service/connector.ts';
import { Window } from '../service/progress.ts';
import { inRequests, retrying, sizeOfParcel, storeInParts } from '../service/service.ts';
import type { Lost, Parcel, Receive, Service } from '../service/service.ts';
import { localCheckpoints, type Checkpoints } from './checkpoints.ts';
import { StreamReader } from './reader.ts';
import { needsHeaders, toRecord, type Entry } from './records.ts';

const mostInRequest = 500;
const mostBytesInRequest = 5 * 2 ** 20;
const missing = /^ResourceNotFoundException$/;
const isOverLimit = (error: unknown) => isNamed(error, /^LimitExceededException$/);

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
  readonly #identities = new Map<string, string>();

  constructor(settings: ConnectorOf<'kinesis'>, checkpoints: Checkpoints, context: ConnectorContext) {
    this.#client = new Kinesis(awsConfig(settings, context));
    this.description = awsPlace('Kinesis', settings);
    this.group = settings.group;
    this.#settings = settings;
    this.#checkpoints = checkpoints;
  }

  check(): Promise<void> {
    return checkAws(this.#describe('millrace'), missing);
  }

  async make(queue: string): Promise<void> {
    let stream = await this.#describe(queue).catch(ignoring(missing));
    if (!stream) {
      const create = () => this.#client.createStream({ StreamName: queue, ShardCount: 1 });
      await retrying(create, isOverLimit).catch(ignoring(/^ResourceInUseException$/));
    }
    for (let pause = 25; !stream || stream.StreamStatus === 'CREATING'; pause *= 2) {
      if (pause > 30_000) throw new Error(`the stream ${queue} is still being made`);
      await sleep(pause);
      stream = await this.#describe(queue);
    }
    this.#identities.set(queue, `${this.group} ${stream.StreamARN} ${stream.StreamCreationTimestamp?.getTime()}`);
  }

  encode(queue: string, message: Message): Parcel<Entry> {
    return toRecord(message, this.#settings.keepHeaders || isDelayLane(queue) || needsHeaders(message));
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
    const stream = {
      client: this.#client,
      name: queue,
      identity: this.#identities.get(queue)!,
      checkpoints: this.#checkpoints,
      pollInterval: this.#settings.pollInterval,
    };
    return new StreamReader(stream, new Window(prefetch, receive), lost);
  }

  depth(queue: string): Promise<null | undefined> {
    return this.#describe(queue).then(() => null, ignoring(missing));
  }

  async close(): Promise<void> {
    this.#client.destroy();
  }

  async #describe(StreamName: string) {
    const describe = () => this.#client.describeStreamSummary({ StreamName });
    return (await retrying(describe, isOverLimit)).StreamDescriptionSummary!;
  }
}
