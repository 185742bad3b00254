import { deliveryContract } from '../../support/messaging/contract.ts';
import { folderTransport } from '../../support/messaging/folders.ts';
import { temporaryFolder } from '../../support/temporary.ts';

describe('delivery on folders', () => {
  let transport;
  before(() => {
    const root = temporaryFolder();
    transport = folderTransport(root, { type: 'file', url: root, pollInterval: '20ms' });
  });

  deliveryContract(() => transport, { lacks: ['topics', 'replies'], messages: 100 });
});
