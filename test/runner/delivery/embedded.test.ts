import { deliveryContract } from '../../support/messaging/contract.ts';
import { embeddedTransport } from '../../support/messaging/embedded.ts';

describe('delivery on embedded queues', () => {
  let transport;
  before(async () => (transport = await embeddedTransport()));

  deliveryContract(() => transport, { isAtomic: true });
});
