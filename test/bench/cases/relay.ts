// Moving messages from one durable queue to another, on default settings.
import { embeddedTransport } from '../../support/messaging/embedded.ts';
import { connectorOn, projectOn, runOn } from '../../support/messaging/project.ts';
import { startRabbitMq } from '../../support/messaging/rabbitmq.ts';
import { interleaved } from '../support/measure.ts';
import { startHandWritten } from '../support/peers.ts';
import { fill, relayFlow, relayTrial } from '../support/relay-trial.ts';
import type { Result } from '../support/results.ts';

const count = 60_000;

export async function run(): Promise<Result[]> {
  const rabbit = await startRabbitMq(3);
  const url = Object.assign(new URL(rabbit.settings.url), {
    username: rabbit.settings.username,
    password: rabbit.settings.password,
  });
  async function trial(transport, start = () => runOn(transport, projectOn(transport, relayFlow('in', 'out')))) {
    const connector = await connectorOn(transport);
    await fill(connector, 'in', count);
    const figures = await relayTrial(connector, 'out', count, start);
    await connector.close();
    await rabbit.withChannel((channel) => Promise.all(['in', 'out'].map((queue) => channel.deleteQueue(queue))));
    return figures;
  }
  const { onRabbit, byHand, embedded } = await interleaved(3, {
    onRabbit: () => trial(rabbit),
    byHand: () => trial(rabbit, () => startHandWritten('amqp-relay', url.href, 'in', 'out')),
    embedded: async () => trial(await embeddedTransport()),
  });
  await rabbit.stop();

  const row = (measure, unit, figures, key, target?): Result => {
    return {
      measure,
      unit,
      millrace: figures[key],
      peer: { name: 'hand-written amqplib', value: byHand[key] },
      target,
    };
  };
  return [
    row('Rate on RabbitMQ', 'messages/s', onRabbit, 'rate', { atLeast: 0.85 }),
    row('Processor time on RabbitMQ', 'µs/message', onRabbit, 'cpu'),
    row('Rate on embedded queues', 'messages/s', embedded, 'rate', { atLeast: 2 }),
  ];
}
