import { deliveryContract } from '../../support/messaging/contract.ts';
import { gateTo } from '../../support/messaging/kafka-gate.ts';
import { startKafka } from '../../support/messaging/kafka.ts';
import { queueCommandContract } from '../../support/messaging/queue-command.ts';

describe("delivery on librdkafka's mock Kafka cluster", () => {
  let broker, gate;
  before(async () => {
    const cluster = await startKafka();
    gate = await gateTo(cluster.port);
    await gate.open();
    // The mock keeps nothing on disk, so its crash is only that of its connections.
    async function crash(whileDown) {
      gate.shut();
      await whileDown().finally(gate.open);
    }
    broker = { ...cluster, settings: { ...cluster.settings, ...gate.settings }, crash };
  });
  after(() => (gate?.shut(), broker?.stop()));

  deliveryContract(() => broker, { lacks: ['topics', 'replies'], messages: 300 });
  queueCommandContract(() => broker);
});
