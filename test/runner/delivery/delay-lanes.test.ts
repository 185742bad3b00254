import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { open } from '../../../runner/connectors/queue/embedded/connector.ts';
import { relayDelayed } from '../../../runner/delivery/delay-relay.ts';
import { deliver } from '../../../runner/delivery/sends.ts';
import { Cancellation } from '../../../runner/engine/cancellation.ts';
import { createRuntime } from '../../../runner/engine/runtime.ts';
import { VirtualClock } from '../../../runner/testing/virtual-clock.ts';

/** Sends through embedded queues that deny having delays of their own, and gives when each message came. */
async function arrivals(delays: number[], strays = []) {
  const clock = new VirtualClock(0);
  const runtime = createRuntime({ clock, sink: () => {} });
  const connector = Object.assign(await open({}, { ...runtime, name: 'broker' }), { delays: false });
  const came = new Map<string, number>();
  const consumer = await connector.consume({ queue: 'out', prefetch: 100, concurrency: 100 }, (delivery) => {
    assert.deepEqual(delivery.message.headers, { kept: 'yes' });
    came.set(delivery.message.id, clock.now());
    void delivery.acknowledge();
  });
  const relay = await relayDelayed(connector, runtime);
  const send = (name, id, due?) => ({
    connector,
    to: { kind: 'queue', name },
    message: { id, headers: { kept: 'yes' }, body: Buffer.from('a') },
    due,
  });
  const sends = [...delays.map((due, n) => send('out', String(n), due)), ...strays.map((lane) => send(lane, 'stray'))];
  await deliver(sends, { ...runtime, cancellation: new Cancellation() }, false);
  for (await clock.settle(); clock.hasTimers; await clock.settle()) clock.fireNext();
  const left = (await connector.list([])).filter(({ depth }) => depth > 0).map(({ name }) => name);
  await Promise.all([relay.close(), consumer.close()]);
  await connector.close();
  return { times: delays.map((_, n) => came.get(String(n))), left };
}

describe('delays, where the broker has none', () => {
  it('brings each message on time, whatever waits before it', async () => {
    const delays = fc.array(fc.integer({ min: 0, max: 3_600_000 }), { minLength: 1, maxLength: 5 });
    const onTime = async (asked) => assert.deepEqual(await arrivals(asked), { times: asked, left: [] });
    await fc.assert(fc.asyncProperty(delays, onTime), { seed: 1, numRuns: 15 });
  });

  it('does not hold a short delay up behind more long ones than it can hold', async () => {
    const { times } = await arrivals([...Array(450).fill(240_000), 500]);
    assert.deepEqual([new Set(times.slice(0, -1)), times.at(-1)], [new Set([240_000]), 500]);
  });

  it('sets aside a message that someone else put in a lane', async () => {
    assert.deepEqual((await arrivals([], ['millrace.delay.1s'])).left, ['millrace.delay.1s.dlq']);
  });
});
