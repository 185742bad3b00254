import assert from 'node:assert/strict';
import type { Delivery, Message } from '../../../runner/connectors/queue/contract.ts';
import { closeAll } from '../http.ts';
import { connectorOn } from './project.ts';
import { accepting, cable, logged, paying, serveOn } from './server-contract.ts';
import { collect, json, until, valueIn, type Transport } from './transport.ts';

type Service = Transport & { readonly settings: { url: string } };

export const relaying = (from: string, to: string, more = '') =>
  `  relay: { trigger: { queue: { name: ${from}, ${more} } }, steps: [publish: { queue: ${to} }] }\n`;

/** Sends all in one call, through a connector of their own. */
export async function sendAll(settings: object, name: string, messages: readonly Partial<Message>[]): Promise<void> {
  const connector = await connectorOn({ settings });
  const whole = messages.map((message, index) => ({ id: `m${index}`, headers: {}, ...json(index), ...message }));
  await connector
    .send(whole.map((message) => ({ connector, to: { kind: 'queue', name }, message })))
    .finally(() => connector.close());
}

/** Gives the first messages that a connector hands out, and acknowledges none. */
export async function receiveAll(settings: object, queue: string, count: number): Promise<Message[]> {
  const connector = await connectorOn({ settings });
  const deliveries: Delivery[] = [];
  await connector.consume({ queue, prefetch: count, concurrency: count }, (delivery) => deliveries.push(delivery));
  await until(
    () => deliveries.length === count,
    () => `${count} messages on ${queue}; ${deliveries.length} came`,
  ).finally(() => connector.close());
  return deliveries.map(({ message }) => message);
}

/** What a connector to a cloud service must pass as well. `largest` is the size of its largest message. */
export function serviceContract(
  service: () => Service,
  { largest, hasLeases }: { largest: number; hasLeases: boolean },
) {
  describe('within the rules of its service', () => {
    afterEach(closeAll);

    it('keeps an empty body, and headers that the service would refuse', async () => {
      const many = Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`h${n}`, `${n}`]));
      const headers = { ...many, 'AWS.x': '1', google: '2', 'a b': '\0é😀', none: '', long: 'é'.repeat(3000) };
      const sent = { id: 'odd', body: Buffer.alloc(0), headers, key: 'é'.repeat(600), contentType: 'text/plain' };
      await sendAll(service().settings, 'odd', [sent]);
      const [{ sentAt, ...received }] = await receiveAll(service().settings, 'odd', 1);
      assert.deepEqual(received, sent);
      assert.ok(Math.abs(Date.now() - sentAt) < 60_000);
    });

    it('cuts a send into requests of a size that the service takes', async () => {
      const body = Buffer.alloc(Math.min(largest - 1000, 2_000_000), 'x');
      await sendAll(service().settings, 'bulky', Array(8).fill({ body }));
      const sizes = (await receiveAll(service().settings, 'bulky', 8)).map((each) => each.body.length);
      assert.deepEqual(sizes, Array(8).fill(body.length));
    });

    it('refuses a message that is too large, or a name that is not allowed, before the database commits', async () => {
      const { send, log } = await serveOn(service().settings, paying);
      assert.equal((await send('/sized', { body: Buffer.alloc(largest + 1, 'x') })).status, 502);
      await logged(log, /Connector broker could not store a message: it has \d+ bytes with its headers, and .* is \d+/);
      assert.equal((await send('/caf%C3%A9', { json: 1 })).status, 502);
      await logged(log, /Connector broker could not store a message: "café.*" cannot .*: use /);
      assert.equal((await send('/sized', { json: 1 })).text, '1');
    });

    it('starts while the service cannot be reached, says why, and rides out an outage', async () => {
      const { settings, mend, cut } = await cable(service().settings);
      const { send, log } = await serveOn(settings, accepting('{ queue: late.in }') + relaying('late.in', 'late.out'));
      assert.equal((await send('/in', { json: 1 })).status, 502);
      await logged(log, /^Connector broker is down, and keeps trying: .* at 127\.0\.0\.1:\d+ .*ECONNREFUSED/);
      await mend();
      await logged(log, /^Connector broker is connected to .* again/);
      log.length = 0;
      cut();
      await logged(log, /^Connector broker is down, and keeps trying: the connection to .* was lost/);
      await mend();
      await service().put('late.in', [json(2)]);
      assert.deepEqual((await collect(service(), 'late.out', 1)).map(valueIn), [2]);
    });

    if (!hasLeases) return;

    it('keeps a message from other readers during a run that outlasts its lease', async () => {
      const steps = '[log: Began, wait: 3500ms, publish: { queue: slow.out }]';
      const flows = `flows:\n  a: { trigger: { queue: { name: slow.in, prefetch: 1 } }, steps: ${steps} }`;
      await service().put('slow.in', [json(1)]);
      const { log } = await serveOn(service().settings, flows);
      await logged(log, /Began/);
      const isDone = async () => {
        assert.deepEqual(await service().drain('slow.in'), []);
        return (await service().drain('slow.out')).length > 0;
      };
      await until(isDone, () => 'the end of the run');
    });

    it('refuses a lease that the service could not give', async () => {
      const starting = serveOn({ ...service().settings, lease: '13h' }, accepting('{ queue: any }'));
      await assert.rejects(starting, /The `lease` of the connector `broker` must be from 1s to \d+s/);
    });
  });
}
