import { deliveryContract } from '../../support/messaging/contract.ts';
import { httpQueueTransport } from '../../support/messaging/http-queue.ts';

describe('delivery on the queues of another runner', () => {
  let transport;
  before(async () => (transport = await httpQueueTransport()));
  after(() => transport?.stop());

  deliveryContract(() => transport, { lacks: ['take'], messages: 100 });
});
