import assert from 'node:assert/strict';
import { runCli } from '../cli.ts';
import type { Traits } from './contract.ts';
import { projectOn } from './project.ts';
import { collect, type Transport } from './transport.ts';

const flows = `
flows:
  settle:
    trigger:
      queue: { name: desk.payments }
    steps:
      - log: Settled
`;

const exact = Buffer.from('{"id":9007199254740993,"price":10.50,"to":"Zoë"}');
const binary = Buffer.from([0, 255, 13, 10, 200, 0]);

const deadLetter = (body: Buffer | string, source: string, contentType = 'application/json') => ({
  body: Buffer.from(body),
  contentType,
  headers: { 'millrace-source': source, 'millrace-error': 'The bank is shut.', 'millrace-attempts': '3', till: '007' },
});

/** What `millrace queue` does alike on every system. Call it beside that system's delivery tests, to share the server. */
export function queueCommandContract(transportOf: () => Transport, { lacks = [] }: Traits = {}): void {
  const arranged = (bodies: Buffer[]) => (lacks.includes('order') ? bodies.toSorted(Buffer.compare) : bodies).join();

  describe('millrace queue', () => {
    let transport: Transport;
    let project: string;

    async function queue(...args: string[]) {
      const where = ['--project', project, '--env', 'real', ...(transport.data ? ['--data', transport.data] : [])];
      const { code, stdout, stderr } = await runCli(['queue', ...args, ...where, '--json']);
      assert.equal(code, 0, stderr);
      return JSON.parse(stdout);
    }

    before(() => (project = projectOn((transport = transportOf()), flows)));

    it('shows dead letters without using them up, then corrects, deletes and replays them', async () => {
      const letters = [exact, '{bad', 'spam', binary].map((body) =>
        deadLetter(body, 'desk.payments', body === binary ? 'application/pdf' : undefined),
      );
      await transport.put('desk.payments.dlq', letters);
      const shown = await queue('peek', 'desk.payments.dlq');
      const placeOf = (one) => letters.findIndex(({ body }) => body.toString() === (one.body ?? binary.toString()));
      const [first, bad, spam, last] = lacks.includes('order') ? shown.sort((a, b) => placeOf(a) - placeOf(b)) : shown;
      assert.equal(first.body, exact.toString());
      assert.deepEqual(first.deadLetter, { reason: 'The bank is shut.', source: 'desk.payments', attempts: 3 });
      assert.equal(last.base64, binary.toString('base64'));
      assert.deepEqual(
        (await queue('list')).filter(({ name }) => name.startsWith('desk.payments')),
        [
          { connector: 'broker', name: 'desk.payments', depth: 0 },
          { connector: 'broker', name: 'desk.payments.dlq', depth: lacks.includes('count') ? null : 4 },
        ],
      );

      await queue('replay', 'desk.payments.dlq', '--id', bad.id, '--body', '{"good":1.0}', '--yes');
      await queue('delete', 'desk.payments.dlq', spam.id, '--yes');
      assert.equal((await queue('replay', 'desk.payments.dlq')).count, 2);

      // A quorum queue may change the order of messages that have been looked at.
      const replayed = (await collect(transport, 'desk.payments', 3)).sort((a, b) => a.body.compare(b.body));
      assert.deepEqual(
        replayed.map(({ body, headers }) => [body, headers.till, headers['millrace-error']]),
        [binary, Buffer.from('{"good":1.0}'), exact].map((body) => [body, '007', undefined]),
      );
      assert.deepEqual(await transport.drain('desk.payments.dlq'), []);
    });

    it('sends, moves in order, and purges', async () => {
      const backlog = Array.from({ length: 450 }, (_, index) => Buffer.from(`[${index}]`));
      await transport.put(
        'desk.from',
        backlog.map((body) => ({ body })),
      );
      await queue('send', 'desk.from', exact.toString());
      assert.equal((await queue('move', 'desk.from', 'desk.to')).count, 451);
      const moved = await collect(transport, 'desk.to', 451);
      assert.equal(arranged(moved.map(({ body }) => body)), arranged([...backlog, exact]));

      await transport.put('desk.from', [{ body: exact }, { body: binary }]);
      assert.equal((await queue('purge', 'desk.from', '--yes')).count, 2);
      assert.deepEqual(await transport.drain('desk.from'), []);
    });
  });
}
