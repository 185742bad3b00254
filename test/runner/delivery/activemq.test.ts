import { startActiveMq } from '../../support/messaging/activemq.ts';
import { deliveryContract } from '../../support/messaging/contract.ts';

describe('delivery on ActiveMQ', () => {
  let broker;
  before(async () => (broker = await startActiveMq()));
  after(() => broker?.stop());

  deliveryContract(() => broker, { isAtomic: true });
});
