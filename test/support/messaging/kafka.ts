import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Consumer } from '@platformatic/kafka';
import { provide } from '../../../scripts/setup/needs.ts';
import { need } from '../../needs/cloud.ts';
import { TestProcess } from '../processes.ts';
import { temporaryFolder } from '../temporary.ts';
import { gateTo } from './kafka-gate.ts';
import type { Letter, Transport } from './transport.ts';

export interface KafkaLetter extends Letter {
  readonly key?: string;
  /** Default: the first. */
  readonly partition?: number;
}

export interface Kafka extends Transport {
  readonly settings: { type: 'kafka'; url: string; lease: string };
  readonly port: number;
  /** Runs kcat on the cluster. Its output has one character for each byte. */
  kcat(args: string[], input?: string | Buffer): Promise<string>;
  put(topic: string, letters: readonly KafkaLetter[]): Promise<void>;
  drain(topic: string): Promise<KafkaLetter[]>;
  /** Where a group would start in each partition. */
  committed(topic: string, groupId?: string): Promise<number[]>;
  stop(): Promise<unknown>;
}

const bytesIn = (text: string | null) => Buffer.from(text ?? '', 'latin1');

function letterIn(line: string) {
  const { payload, key, partition, offset, headers: flat = [] } = JSON.parse(line);
  const texts = flat.map((each) => bytesIn(each).toString());
  const headers = Object.fromEntries(texts.flatMap((name, at) => (at % 2 ? [] : [[name, texts[at + 1]]])));
  const contentType = headers['content-type'];
  return { body: bytesIn(payload), contentType, headers, key: key && bytesIn(key).toString(), partition, offset };
}

function argumentsFor({ contentType, headers, key, partition = 0 }: KafkaLetter): string[] {
  const all = Object.entries({ ...headers, ...(contentType && { 'content-type': contentType }) });
  return ['-p', String(partition), ...(key ? ['-k', key] : []), ...all.flatMap((each) => ['-H', each.join('=')])];
}

/**
 * librdkafka's mock cluster, with kcat as the other party. It makes each topic with four partitions, and keeps the
 * last 5 MB of each. The caller stops it.
 */
export async function startKafka(brokers = 1): Promise<Kafka> {
  provide(need);
  const mock = ['-X', `test.mock.num.brokers=${brokers}`];
  const cluster = new TestProcess('kcat', ['-P', '-b', '127.0.0.1:1', '-t', 'keep', ...mock]);
  const [address, port] = /127\.0\.0\.1:(\d+)/.exec(await cluster.waitForLine('Mock cluster enabled'));
  const drained = new Set<string>();

  async function kcat(args: string[], input: string | Buffer = '', cwd?: string) {
    const options = { encoding: 'latin1', maxBuffer: Infinity, cwd } as const;
    const run = promisify(execFile)('kcat', ['-q', '-b', address, ...args], options);
    run.child.stdin.on('error', () => {}).end(input);
    return (await run).stdout;
  }

  async function committed(topic: string, groupId = `millrace.${topic}`) {
    const consumer = new Consumer({ clientId: 'test', groupId, bootstrapBrokers: [address] });
    const found = await consumer.listCommittedOffsets({ topics: [{ topic, partitions: [0, 1, 2, 3] }] });
    await consumer.close();
    return found.get(topic).map((offset) => Math.max(0, Number(offset)));
  }

  return {
    settings: { type: 'kafka', url: `kafka://${address}`, lease: '3s' },
    port: Number(port),
    kcat,
    committed,
    async put(topic, letters) {
      const folder = temporaryFolder(Object.fromEntries(letters.map(({ body }, index) => [index, body])));
      const alike = Map.groupBy(letters.keys(), (index) => JSON.stringify(argumentsFor(letters[index])));
      for (const [flags, files] of alike)
        await kcat(['-P', '-t', topic, ...JSON.parse(flags), ...files.map(String)], '', folder);
    },
    async drain(topic) {
      const lines = await kcat(['-C', '-J', '-e', '-t', topic, '-o', 'beginning', '-X', 'fetch.wait.max.ms=5']);
      const starts = await committed(topic);
      const isWaiting = ({ partition, offset }) => {
        const place = `${topic} ${partition} ${offset}`;
        return offset >= starts[partition] && !drained.has(place) && drained.add(place);
      };
      return lines.split('\n').filter(Boolean).map(letterIn).filter(isWaiting);
    },
    stop: () => cluster.kill(),
  };
}

/** One broker that wants a password. It keeps nothing on disk, so its crash is only that of its connections. */
export async function startKafkaBehindGate(): Promise<Kafka & { singlePartition: Set<string> }> {
  const cluster = await startKafka();
  const gate = await gateTo(cluster.port);
  await gate.open();
  return {
    ...cluster,
    settings: { ...cluster.settings, ...gate.settings },
    singlePartition: gate.singlePartition,
    async crash(whileDown) {
      gate.shut();
      await whileDown().finally(gate.open);
    },
    stop: () => (gate.shut(), cluster.stop()),
  };
}
