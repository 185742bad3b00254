import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Kinesis } from '@aws-sdk/client-kinesis';
import { SQS } from '@aws-sdk/client-sqs';
import { NodeHttpHandler } from '@smithy/node-http-handler';
import kinesalite from 'kinesalite';
import { request } from 'undici';
import { condaPrefix } from '../../../scripts/setup/conda.js';
import { need } from '../../needs/cloud.ts';
import { backEnd } from '../http.ts';
import { freePort, startServer } from '../processes.ts';
import { temporaryFolder } from '../temporary.ts';
import { accepting, serveOn } from './server-contract.ts';
import { attributesIn, letterOf, until, type Letter } from './transport.ts';

// The runners that tests start inherit it.
process.env.AWS_EC2_METADATA_DISABLED = 'true';

const region = 'eu-west-2';
const credentials = { accessKeyId: 'dummy', secretAccessKey: 'not-a-real-secret' };
const clientConfig = (endpoint: string) => ({
  region,
  endpoint,
  // The SDK writes into it.
  credentials: { ...credentials },
  requestHandler: new NodeHttpHandler(),
});

/** SQS as moto emulates it. The caller stops it. */
export async function startSqs() {
  const port = await freePort();
  const python = path.join(condaPrefix('moto', need.conda.moto), 'bin', 'python');
  // moto's queues are not safe among threads, so its threads may switch only where they wait.
  const program = 'import sys, moto.server; sys.setswitchinterval(60); moto.server.main()';
  const server = await startServer(python, ['-c', program, '-H', '127.0.0.1', '-p', String(port)], { ready: port });
  const url = `http://127.0.0.1:${port}`;
  const client = new SQS({ ...clientConfig(url), useQueueUrlAsEndpoint: false });
  const nameOf = (queue: string) => queue.replace(/\.(?!fifo$)/g, '-');
  const urlOf = (queue: string) => `${url}/123456789012/${nameOf(queue)}`;
  // Its first request loads most of moto, which takes seconds.
  await client.listQueues();

  function entryOf(letter: Letter, index: number) {
    const isText = /^[ -~]+$/.test(letter.body.toString('latin1'));
    const attributes = Object.entries({ ...attributesIn(letter), ...(!isText && { 'millrace-encoding': 'base64' }) });
    const typed = attributes.map(([name, StringValue]) => [name, { DataType: 'String', StringValue }]);
    const MessageBody = letter.body.toString(isText ? 'utf8' : 'base64');
    return { Id: String(index), MessageBody, MessageAttributes: Object.fromEntries(typed) };
  }

  return {
    settings: { type: 'sqs', region, url, ...credentials, lease: '2s' },
    client,
    urlOf,
    async put(queue: string, letters: readonly Letter[]) {
      const QueueUrl = urlOf(queue);
      await client.getQueueAttributes({ QueueUrl }).catch(() => client.createQueue({ QueueName: nameOf(queue) }));
      for (let done = 0; done < letters.length; done += 10)
        await client.sendMessageBatch({ QueueUrl, Entries: letters.slice(done, done + 10).map(entryOf) });
    },
    async drain(queue: string) {
      const [QueueUrl, letters] = [urlOf(queue), [] as Letter[]];
      for (;;) {
        const { Messages = [] } = await client
          .receiveMessage({ QueueUrl, MaxNumberOfMessages: 10, MessageAttributeNames: ['All'] })
          .catch((error) => (error.name === 'QueueDoesNotExist' ? { Messages: [] } : Promise.reject(error)));
        if (Messages.length === 0) return letters;
        const Entries = Messages.map(({ ReceiptHandle }, index) => ({ Id: String(index), ReceiptHandle }));
        await client.deleteMessageBatch({ QueueUrl, Entries });
        for (const { Body, MessageAttributes = {} } of Messages) {
          const texts = Object.keys(MessageAttributes).map((name) => [name, MessageAttributes[name].StringValue]);
          const { 'millrace-encoding': encoding, ...attributes } = Object.fromEntries(texts);
          letters.push(letterOf(Buffer.from(Body, encoding), attributes));
        }
      }
    },
    stop: () => server.kill(),
  };
}

/** Kinesis as kinesalite emulates it, in this process. The caller stops it. */
export async function startKinesis() {
  const server = kinesalite({ createStreamMs: 0, deleteStreamMs: 0, updateStreamMs: 0, shardLimit: 1000 });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const client = new Kinesis(clientConfig(url));
  const data = temporaryFolder();
  /** The last sequence number that `drain` gave, by the name of the shard's checkpoint. */
  const drained = new Map<string, string>();

  function noted(name: string): string {
    const file = path.join(data, 'kinesis-checkpoints-v1', hash('sha256', name));
    return existsSync(file) ? readFileSync(file, 'utf8') : '';
  }
  const describe = (StreamName: string) =>
    client.describeStream({ StreamName }).then(
      ({ StreamDescription }) => StreamDescription,
      (error) => (error.name === 'ResourceNotFoundException' ? undefined : Promise.reject(error)),
    );
  const whenActive = (queue: string) =>
    until(
      async () => (await describe(queue)).StreamStatus === 'ACTIVE',
      () => `the stream ${queue}`,
    );
  async function make(queue: string, ShardCount = 1) {
    if (!(await describe(queue))) await client.createStream({ StreamName: queue, ShardCount });
    await whenActive(queue);
  }

  return {
    settings: { type: 'kinesis', region, url, ...credentials, pollInterval: '200ms' },
    data,
    client,
    make,
    async put(queue: string, letters: readonly Letter[], keyOf = (_index: number) => 'any') {
      await make(queue);
      const records = letters.map((letter, index) => ({
        Data: Buffer.concat([Buffer.from(`millrace/1 ${JSON.stringify(attributesIn(letter))}\n`), letter.body]),
        PartitionKey: keyOf(index),
      }));
      while (records.length > 0) await client.putRecords({ StreamName: queue, Records: records.splice(0, 500) });
    },
    /** Nothing leaves a stream, so this gives what lies beyond both its own last look and the runner's checkpoint. */
    async drain(queue: string) {
      const [stream, letters] = [await describe(queue), [] as Letter[]];
      for (const { ShardId } of stream?.Shards ?? []) {
        const name = `kinesis millrace ${stream.StreamARN} ${stream.StreamCreationTimestamp.getTime()} ${ShardId}`;
        const after = [drained.get(name) ?? '', noted(name)].sort()[1];
        const { ShardIterator } = await client.getShardIterator({
          StreamName: queue,
          ShardId,
          ShardIteratorType: after ? 'AFTER_SEQUENCE_NUMBER' : 'TRIM_HORIZON',
          StartingSequenceNumber: after || undefined,
        });
        for (const { Data, SequenceNumber } of (await client.getRecords({ ShardIterator })).Records) {
          drained.set(name, SequenceNumber);
          if (noted(`${name} taken`).includes(SequenceNumber)) continue;
          const bytes = Buffer.from(Data);
          const [line = '', attributes = '{}'] = /^millrace\/1 (.*)\n/.exec(bytes.toString()) ?? [];
          letters.push(letterOf(bytes.subarray(Buffer.byteLength(line)), JSON.parse(attributes)));
        }
      }
      return letters;
    },
    stop: () => server.closeAllConnections(),
  };
}

/**
 * Stands between the runner and an emulator, to give the answers that only AWS does. Each handler, named after its
 * action, gives an answer (one with `__type` is an error), or nothing to leave the request to the emulator.
 */
export async function meddling(settings: { url: string }, handlers: Record<string, (input, forward) => unknown>) {
  const { url } = await backEnd(async ({ headers: given, text }, response) => {
    const headers = { ...given, 'content-length': undefined };
    const forward = async (input = JSON.parse(text)) => {
      const { body } = await request(settings.url, { method: 'POST', headers, body: JSON.stringify(input) });
      return JSON.parse((await body.text()) || '{}');
    };
    const handler = handlers[String(headers['x-amz-target']).split('.')[1]];
    const answer = (await handler?.(JSON.parse(text), forward)) ?? (await forward().catch(() => ({ __type: 'Gone' })));
    response.writeHead(answer.__type ? 400 : 200, { 'content-type': headers['content-type'] });
    response.end(JSON.stringify(answer));
  });
  return { ...settings, url };
}

/** What SQS and Kinesis do alike. `action` is the first request that the connector makes. */
export function signingContract(service: () => { settings: { url: string } }, action: string) {
  const startWith = (settings: object) => serveOn(settings, accepting('{ queue: any }'));

  it('stops the start on a key that is refused or incomplete', async () => {
    const refusal = { __type: 'UnrecognizedClientException', message: 'The security token is invalid.' };
    await assert.rejects(
      startWith(await meddling(service().settings, { [action]: () => refusal })),
      /Connector broker cannot use \w+ at 127\.0\.0\.1:\d+: it refused the access key \(The security token is invalid/,
    );
    const half = { ...service().settings, secretAccessKey: undefined };
    await assert.rejects(startWith(half), /Give the connector `broker` both `accessKeyId` and `secretAccessKey`/);
  });

  it('refuses a `maxMessageSize` that the service could not honour', async () => {
    const starting = startWith({ ...service().settings, maxMessageSize: '11MB' });
    await assert.rejects(starting, /The `maxMessageSize` of the connector `broker` must be at most \d+MB/);
  });
}
