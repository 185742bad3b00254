import assert from 'node:assert/strict';
import { closeAll } from '../../support/http.ts';
import { startActiveMq } from '../../support/messaging/activemq.ts';
import { deliveryContract } from '../../support/messaging/contract.ts';
import { connectorOn } from '../../support/messaging/project.ts';
import { queueCommandContract } from '../../support/messaging/queue-command.ts';
import { accepting, serveOn, serverContract } from '../../support/messaging/server-contract.ts';
import { collect, json, valueIn } from '../../support/messaging/transport.ts';

describe('delivery on ActiveMQ', () => {
  let broker;
  before(async () => (broker = await startActiveMq()));
  after(() => broker?.stop());

  deliveryContract(() => broker, { isAtomic: true, messages: 500 });
  queueCommandContract(() => broker);
  serverContract(() => broker, 'stomp+ssl');

  describe('beside its own Java client', () => {
    afterEach(closeAll);

    it('takes a text message with properties, and answers with one', async () => {
      await serveOn(
        broker.settings,
        `
flows:
  answer:
    trigger: { queue: { name: from.java } }
    params:
      name: text
      till: { type: integer, from: header }
    response:
      headers: { Till: '\${till + 1}', Path: '\${request.headers.path}' }
      body: Grüße, \${name}
`,
      );
      const headers = { till: 7, path: ' C:\\new: é ' };
      const question = {
        body: Buffer.from('{"name":"Zoë"}'),
        isText: true,
        headers,
        correlationId: 'q-1',
        replyTo: 'to.java',
      };
      await broker.put('from.java', [question]);
      const [answer] = await collect(broker, 'to.java', 1);
      assert.deepEqual([answer.body.toString(), answer.isText, answer.isPersistent], ['Grüße, Zoë', true, true]);
      assert.deepEqual([answer.correlationId, answer.headers.Till, answer.headers.Path], ['q-1', '8', headers.path]);
    });

    it('keeps text as text and bytes as bytes, on the way through and as dead letters', async () => {
      const steps = '[{ publish: { queue: kinds.out }, transaction: none }, stop: { error: NO, redeliver: false }]';
      await serveOn(broker.settings, `flows:\n  a: { trigger: { queue: { name: kinds } }, steps: ${steps} }`);
      const letters = [true, false].map((isText) => ({ body: Buffer.from('<a>é</a>'), isText }));
      await broker.put('kinds', letters);
      for (const queue of ['kinds.out', 'kinds.dlq']) {
        assert.deepEqual(
          (await collect(broker, queue, 2)).map(({ body, isText }) => ({ body, isText })),
          letters,
          queue,
        );
      }
    });

    it("reads Java's emoji and NUL, and sends them as bytes, which Java can read", async () => {
      await serveOn(
        broker.settings,
        'flows:\n  a: { trigger: { queue: { name: emoji } }, steps: [publish: { queue: emoji.out }] }',
      );
      await broker.put('emoji', [{ body: Buffer.from('é😀\0𝄞'), isText: true }]);
      const [{ body, isText }] = await collect(broker, 'emoji.out', 1);
      assert.deepEqual([body.toString(), isText], ['é😀\0𝄞', false]);
    });

    it('does not acknowledge a message whose send is refused, nor blame its neighbours', async () => {
      await broker.put('picky', ['picky.out', 'forbidden', 'picky.out'].map(json));
      const trigger = '{ queue: { name: picky, redelivery: { count: 0 } } }';
      await serveOn(
        broker.settings,
        `flows:\n  a: { trigger: ${trigger}, steps: [publish: { queue: '\${request.body}' }] }`,
      );
      const [dead] = await collect(broker, 'picky.dlq', 1);
      assert.equal(valueIn(dead), 'forbidden');
      assert.match(dead.headers['millrace-error'], /not authorized to write to/);
      assert.equal((await collect(broker, 'picky.out', 2)).length, 2);
    });

    it("does not let a caller's text name several queues", async () => {
      const { send } = await serveOn(broker.settings, accepting("{ queue: 'till.${request.body}' }"));
      assert.equal((await send('/in', { json: '1,payroll' })).status, 502);
    });

    it('takes more messages than the broker shows at a time', async () => {
      await broker.put(
        'deep',
        Array.from({ length: 700 }, (_, n) => json(n)),
      );
      const connector = await connectorOn(broker);
      assert.deepEqual(await connector.list(['deep']), [{ name: 'deep', depth: 400, atLeast: true }]);
      assert.equal(await connector.take('deep', undefined, (delivery) => delivery.acknowledge()), 700);
      await connector.close();
      assert.deepEqual(await broker.drain('deep'), []);
    });

    it('says so when its URL names the OpenWire port', async () => {
      const settings = { ...broker.settings, url: `tcp://127.0.0.1:${broker.openWirePort}` };
      const said = await serveOn(settings, accepting('{ queue: a }')).then(({ log }) => log[0], String);
      assert.match(said, /that port speaks OpenWire|speaks STOMP, not OpenWire/);
    });
  });
});
