import { deliveryContract } from '../../support/messaging/contract.ts';
import { queueCommandContract } from '../../support/messaging/queue-command.ts';
import { overAmqp10, startRabbitMq } from '../../support/messaging/rabbitmq.ts';
import { serverContract } from '../../support/messaging/server-contract.ts';

describe('delivery over AMQP 1.0, on RabbitMQ 4', () => {
  let broker;
  before(async () => (broker = overAmqp10(await startRabbitMq(4))));
  after(() => broker?.stop());

  deliveryContract(() => broker, { lacks: ['topics'], messages: 500 });
  queueCommandContract(() => broker);
  serverContract(() => broker, 'amqps', { hasTopics: false });
});
