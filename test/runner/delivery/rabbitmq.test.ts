import { deliveryContract } from '../../support/messaging/contract.ts';
import { startRabbitMq } from '../../support/messaging/rabbitmq.ts';

describe('delivery on RabbitMQ 3.10, with classic queues', () => {
  let broker;
  before(async () => (broker = await startRabbitMq(3)));
  after(() => broker?.stop());

  deliveryContract(() => broker);
});

describe('delivery on RabbitMQ 4, with quorum queues', () => {
  let broker;
  before(async () => (broker = await startRabbitMq(4, 'quorum')));
  after(() => broker?.stop());

  deliveryContract(() => broker);
});
