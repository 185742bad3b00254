// Relays on Kafka and over AMQP 1.0, on default settings, beside hand-written ones on the same clients.
import type { QueueConnector } from '../../../runner/connectors/queue/contract.ts';
import { KafkaConsumer } from '../../../runner/connectors/queue/kafka/consumer.ts';
import { startKafka } from '../../support/messaging/kafka.ts';
import { connectorOn, projectOn, runOn } from '../../support/messaging/project.ts';
import { overAmqp10, startRabbitMq } from '../../support/messaging/rabbitmq.ts';
import { interleaved } from '../support/measure.ts';
import { startHandWritten } from '../support/peers.ts';
import { fill, relayFlow, relayTrial } from '../support/relay-trial.ts';
import type { Result } from '../support/results.ts';

const startMillrace = (transport) => runOn(transport, projectOn(transport, relayFlow('in', 'out')));

/** The mock keeps 5 MB of each of a topic's four partitions, which is some 60,000 orders in all. */
async function kafkaTrial(start, count = 56_000) {
  const cluster = await startKafka();
  const address = `127.0.0.1:${cluster.port}`;
  const connector = await connectorOn({ settings: { ...cluster.settings, spread: true } });
  await fill(connector, 'in', count);
  // A depth would leave out what the mock has dropped from `out`.
  const watcher = new KafkaConsumer({ clientId: 'bench', groupId: 'bench', bootstrapBrokers: [address] });
  const list = async () => [
    { name: 'out', depth: Number((await watcher.listOffsets({ topics: ['out'] })).get('out')[0]) },
  ];
  const settings = { type: 'kafka', url: cluster.settings.url };
  const figures = await relayTrial({ list } as unknown as QueueConnector, 'out', count, () =>
    start({ settings }, address),
  );
  await Promise.all([connector.close(), watcher.close()]);
  await cluster.stop();
  return figures;
}

async function amqpTrial(rabbit, start, count = 60_000) {
  const connector = await connectorOn(rabbit);
  await rabbit.withChannel((channel) => channel.assertQueue('out'));
  await fill(connector, 'in', count);
  const figures = await relayTrial(connector, 'out', count, start);
  await connector.close();
  await rabbit.withChannel((channel) => Promise.all(['in', 'out'].map((queue) => channel.deleteQueue(queue))));
  return figures;
}

function rows(system: string, client: string, { millrace, byHand }): Result[] {
  const figure = (key) => ({ millrace: millrace[key], peer: { name: `hand-written ${client}`, value: byHand[key] } });
  return [
    { measure: `Rate ${system}`, unit: 'messages/s', ...figure('rate'), target: { atLeast: 0.8 } },
    { measure: `Processor time ${system}`, unit: 'µs/message', ...figure('cpu') },
  ];
}

export async function run(): Promise<Result[]> {
  const kafka = await interleaved(3, {
    millrace: () => kafkaTrial(startMillrace),
    byHand: () => kafkaTrial((_, address) => startHandWritten('kafka-relay', address, 'in', 'out')),
  });
  const rabbit = await startRabbitMq(4);
  const { username, password } = rabbit.settings;
  const amqp = await interleaved(2, {
    millrace: () => amqpTrial(rabbit, () => startMillrace(overAmqp10(rabbit))),
    byHand: () =>
      amqpTrial(rabbit, () => startHandWritten('amqp10-relay', String(rabbit.port), username, password, 'in', 'out')),
  });
  await rabbit.stop();
  return [
    ...rows("on Kafka's mock cluster", '@platformatic/kafka', kafka),
    ...rows('over AMQP 1.0 on RabbitMQ', 'rhea', amqp),
  ];
}
