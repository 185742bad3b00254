import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { debugSessions } from '../../support/debug.ts';
import { startRabbitMq } from '../../support/messaging/rabbitmq.ts';
import { collect, json, valueIn } from '../../support/messaging/transport.ts';

describe('a run that is stopped on RabbitMQ', () => {
  const start = debugSessions();
  let broker;
  before(async () => (broker = await startRabbitMq(4)));
  after(() => broker?.stop());

  it('keeps its connection through several heartbeats', async () => {
    const settings = { ...broker.settings, url: `${broker.settings.url}?heartbeat=1` };
    const relay = `connectors: { broker: ${JSON.stringify(settings)} }
flows:
  relay:
    trigger: { queue: { name: in } }
    steps:
      - publish: { queue: out }
      - log: relayed
`;
    const session = await (await start(relay).begin({ breakpoints: ['log:'] })).ready();
    await broker.put('in', [json({ id: 1 })]);
    await session.stopsAt('log:');
    // The broker gives up after two that it has missed.
    await pause(3500);
    await session.go('continue');
    assert.deepEqual((await collect(broker, 'out', 1, () => session.output)).map(valueIn), [{ id: 1 }]);
    assert.equal((await session.ask('millrace/runs')).entries.length, 1);
    assert.match(session.output, /\nready\n.* relayed\n$/);
  });
});
