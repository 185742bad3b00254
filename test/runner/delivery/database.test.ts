import assert from 'node:assert/strict';
import { closeAll } from '../../support/http.ts';
import { deliveryContract } from '../../support/messaging/contract.ts';
import { databaseTransport } from '../../support/messaging/database.ts';
import { connectorOn } from '../../support/messaging/project.ts';
import { accepting, logged, serveOn } from '../../support/messaging/server-contract.ts';
import { collect, json, until, valueIn } from '../../support/messaging/transport.ts';
import { freePort } from '../../support/processes.ts';

const numbers = (count: number) => Array.from({ length: count }, (_, n) => n);

for (const engine of ['sqlite', 'mysql', 'postgres'] as const) {
  describe(`delivery on a table in ${engine}`, () => {
    let transport;
    before(async () => (transport = await databaseTransport(engine)));
    after(() => transport?.close());
    afterEach(closeAll);

    deliveryContract(() => transport, { isAtomic: true, messages: 60 });

    it('shares a queue among runners with no duplicate, and keeps the order of an ordered one', async () => {
      const flows = `
flows:
  shared: { trigger: { queue: { name: shared.in, prefetch: 4 } }, steps: [wait: 2ms, log: Ran, publish: { queue: shared.out }] }
  ordered: { trigger: { queue: { name: turns.in, ordered: true } }, steps: [wait: '\${request.body % 3 * 8}', publish: { queue: turns.out }] }`;
      const runners = await Promise.all([1, 2].map(() => serveOn(transport.settings, flows)));
      await transport.put('shared.in', numbers(100).map(json));
      await transport.put('turns.in', numbers(12).map(json));
      const shared = (await collect(transport, 'shared.out', 100)).map(valueIn);
      assert.deepEqual(
        shared.sort((a, b) => a - b),
        numbers(100),
      );
      assert.deepEqual((await collect(transport, 'turns.out', 12)).map(valueIn), numbers(12));
      const runs = runners.map(({ log }) => log.filter((line) => line === 'Ran').length);
      assert.ok(runs[0] > 0 && runs[1] > 0 && runs[0] + runs[1] === 100, String(runs));
    });

    it('renews a lease, and stores nothing for a message that another has taken over', async () => {
      await transport.put('leased', [json(1), json(2)]);
      const connector = await connectorOn({ settings: { ...transport.settings, lease: '200ms' } });
      try {
        const held = [];
        await connector.consume({ queue: 'leased', prefetch: 2, concurrency: 2 }, (delivery) => held.push(delivery));
        await until(
          () => held.length === 2,
          () => 'both',
        );
        const leases = () =>
          transport.query("select seq, held_until from millrace_messages_v1 where queue = 'leased' order by seq");
        const [first] = await leases();
        await until(
          async () => Number((await leases())[0].held_until) > Number(first.held_until),
          () => 'a renewal',
        );
        await transport.query(
          "update millrace_messages_v1 set holder = 'another', held_until = 9000000000000 where seq = ?",
          [first.seq],
        );
        const to = { kind: 'queue', name: 'leased.out' };
        const outcomes = await Promise.allSettled(
          held.map((each) => each.acknowledge([{ connector, to, message: each.message }])),
        );
        assert.deepEqual([outcomes.map(({ status }) => status), held[0].lost], [['rejected', 'fulfilled'], true]);
        assert.deepEqual((await transport.drain('leased.out')).map(valueIn), [2]);
      } finally {
        await connector.close();
      }
    });

    it("takes over a silent consumer's row, and reads a row that has only a queue and a body", async () => {
      const columns = 'queue, body, properties, holder, held_until';
      await transport.query(`insert into millrace_messages_v1 (${columns}) values ('Bare', '1', null, null, 0),
        ('bare', '2', null, null, 0), ('bare', '3', '{bad', 'silent', ${Date.now() + 150})`);
      const body = "['${text(request.body)}', '${request.headers[\"millrace-unreadable-properties\"]}']";
      const steps = `[publish: { queue: bare.out, body: ${body} }]`;
      await serveOn(
        transport.settings,
        `flows:\n  a: { trigger: { queue: { name: bare, contentType: text/plain } }, steps: ${steps} }`,
      );
      assert.deepEqual((await collect(transport, 'bare.out', 2)).map(valueIn), [
        ['2', null],
        ['3', '{bad'],
      ]);
    });

    if (engine === 'sqlite') return;
    it('stops the start on a wrong password, and starts while the server is away', async () => {
      const startWith = (changes) => serveOn({ ...transport.settings, ...changes }, accepting('{ queue: a }'));
      await assert.rejects(
        startWith({ password: 'hunter2' }),
        /`broker` at 127\.0\.0\.1:\d+ cannot be used: .*(denied|password)/,
      );
      await assert.rejects(startWith({ url: 'oracle://127.0.0.1/shop' }), /must be like postgres:/);
      const { send, log } = await startWith({ url: `${engine}://127.0.0.1:${await freePort()}/shop` });
      assert.equal((await send('/in', { json: 1 })).status, 502);
      await logged(log, /^Connector broker is down, and keeps trying: .*ECONNREFUSED/);
    });
  });
}
