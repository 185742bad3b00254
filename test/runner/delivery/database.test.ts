import { deliveryContract } from '../../support/messaging/contract.ts';
import { databaseTransport } from '../../support/messaging/database.ts';

for (const engine of ['sqlite', 'mysql', 'postgres'] as const) {
  describe(`delivery on a table in ${engine}`, () => {
    let transport;
    before(async () => (transport = await databaseTransport(engine)));
    after(() => transport?.close());

    deliveryContract(() => transport, { isAtomic: true, messages: 100 });
  });
}
