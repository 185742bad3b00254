import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { QueueConnector } from '../../../runner/connectors/queue/contract.ts';
import { json } from '../../support/messaging/transport.ts';
import type { TestProcess } from '../../support/processes.ts';
import { cpuTimeOf, memoryOf } from './measure.ts';

export const relayFlow = (from: string, to: string, prefetch?: number) => `
flows:
  relay:
    trigger:
      queue: ${JSON.stringify({ name: from, prefetch })}
    steps:
      - publish: { queue: ${to} }
`;

/** Stores orders of about 200 bytes. */
export async function fill(connector: QueueConnector, queue: string, count: number): Promise<void> {
  const to = { kind: 'queue', name: queue } as const;
  for (let done = 0; done < count; done += 1000) {
    const sends = Array.from({ length: Math.min(1000, count - done) }, (_, index) => {
      const n = done + index;
      const lines = [1, 2, 3].map((line) => ({ sku: `SKU-${n}-${line}`, quantity: line, price: (n % 9973) / 100 }));
      return {
        connector,
        to,
        message: { id: randomUUID(), headers: {}, ...json({ id: `O${n}`, store: '007', lines }) },
      };
    });
    await connector.send(sends);
  }
}

/** Starts a relay, and times it while the queue `to` grows by `count`, less the first tenth, in which it warms up. */
export async function relayTrial(
  connector: Pick<QueueConnector, 'list'>,
  to: string,
  count: number,
  start: () => Promise<TestProcess>,
) {
  const depth = async () => (await connector.list([to])).find(({ name }) => name === to)?.depth ?? 0;
  const before = await depth();
  const relay = await start();
  async function reach(wanted: number) {
    for (; relay.child.exitCode === null; await sleep(25)) {
      const moved = (await depth()) - before;
      if (moved >= wanted) return { moved, at: performance.now(), cpu: cpuTimeOf(relay) };
    }
    throw new Error(`The relay ended:\n${relay.output}`);
  }
  const first = await reach(count / 10);
  const last = await reach(count);
  const moved = last.moved - first.moved;
  const memory = memoryOf(relay).peak;
  await relay.stop();
  return { rate: (moved * 1000) / (last.at - first.at), cpu: ((last.cpu - first.cpu) * 1000) / moved, memory };
}
