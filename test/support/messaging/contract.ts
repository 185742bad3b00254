import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { startCli, type Runner } from '../cli.ts';
import { connectorOn, post, projectOn, runOn } from './project.ts';
import { collect, json, until, valueIn, type Transport } from './transport.ts';
import { underLoad } from './under-load.ts';

export interface Traits {
  /** What the connector does not offer. `order` is for a system that keeps none. */
  readonly lacks?: readonly ('topics' | 'replies' | 'browse' | 'take' | 'count' | 'order')[];
  /** Sends and the acknowledgement are one commit, so not even a kill makes a duplicate. */
  readonly isAtomic?: boolean;
  /** The size of the large tests. A slow system may ask for fewer. */
  readonly messages?: number;
}

const flowFile = (name: string) => readFileSync(path.join(import.meta.dirname, `${name}.flow.yaml`), 'utf8');
const numbers = (count: number) => Array.from({ length: count }, (_, n) => n);
const byNumber = (a: number, b: number) => a - b;

/**
 * What every queue connector must pass. Call it inside a `describe` whose `before` starts the system; `system` gives it.
 * test/runner/delivery/embedded.test.ts is the shortest example.
 */
export function deliveryContract(
  system: () => Transport,
  { lacks = [], isAtomic = false, messages = 1000 }: Traits = {},
) {
  const assertSequence = (found: unknown[], wanted: unknown[]) => {
    const arranged = (list: unknown[]) =>
      lacks.includes('order') ? list.map((each) => JSON.stringify(each)).sort() : list;
    assert.deepEqual(arranged(found), arranged(wanted));
  };

  describe('with one runner', () => {
    let project: string;
    let runner: Runner;
    const put = (queue: string, values: unknown[]) => system().put(queue, values.map(json));
    const letters = (queue: string, count: number) => collect(system(), queue, count, () => runner.output);
    const values = async (queue: string, count: number) => (await letters(queue, count)).map(valueIn);
    const restart = async (whileStopped?: () => Promise<unknown>) => {
      assert.equal((await runner.stop()).code, 0);
      await whileStopped?.();
      runner = await runOn(system(), project);
    };

    before(async () => {
      const optional = (['topics', 'replies'] as const).filter((name) => !lacks.includes(name));
      project = projectOn(
        system(),
        flowFile('contract'),
        Object.fromEntries(optional.map((name) => [`${name}.flow.yaml`, flowFile(name)])),
      );
      runner = await runOn(system(), project);
    });
    after(() => runner?.stop());

    it('keeps digits, headers and properties', async () => {
      const body = '{"id":9007199254740993,"price":10.50,"sku":"007"}';
      assert.equal((await post(runner, '/to/describe.in', body)).status, 202);
      const [described] = await letters('describe.out', 1);
      const rest = '"headers":["é: a\\\\new","elsewhere","high"],"about":["c-1","k-1","é.json",1]';
      assert.equal(described.body.toString(), `{"body":${body},${rest}}`);
    });

    it('passes any bytes on unchanged', async () => {
      const bodies = [Buffer.from(numbers(256)), Buffer.from('\uFEFFé\r\n\n'), Buffer.alloc(200_000, 'long')];
      await system().put(
        'relay.in',
        bodies.map((body) => ({ body, contentType: 'application/octet-stream' })),
      );
      assertSequence(
        (await letters('relay.out', 3)).map(({ body }) => body),
        bodies,
      );
    });

    it('settles each of many instant messages once, in order, with a prefetch of 5', async () => {
      await put('relay.in', numbers(messages));
      assertSequence(await values('relay.out', messages), numbers(messages));
      await restart(async () =>
        assert.deepEqual([await system().drain('relay.in'), await system().drain('relay.out')], [[], []]),
      );
    });

    it('settles runs that end out of order', async () => {
      await put(
        'uneven.in',
        numbers(30).map((n) => ({ n })),
      );
      assert.deepEqual((await values('uneven.out', 30)).map(({ n }) => n).sort(byNumber), numbers(30));
      await restart(async () => assert.deepEqual(await system().drain('uneven.in'), []));
    });

    it('sends nothing from a failed run, and runs the next while one waits for redelivery', async () => {
      await put('both.in', [
        { n: 1, failures: 2 },
        { n: 2, failures: 0 },
      ]);
      for (const queue of ['both.a', 'both.b'])
        assertSequence(
          (await values(queue, 2)).map(({ n }) => n),
          [2, 1],
        );
      assertSequence(await values('both.faults', 2), [
        [1, 1, false],
        [1, 2, false],
      ]);
    });

    it('dead-letters after the last run, with the original bytes and headers and no secret', async () => {
      const body = Buffer.from('{ "n": 3, "failures": 9, "card": "4111111111111111" }');
      await system().put('both.in', [{ body, contentType: 'application/json', headers: { tenant: 'north' } }]);
      const [dead] = await letters('both.in.dlq', 1);
      assert.deepEqual([dead.body, dead.contentType, dead.headers.tenant], [body, 'application/json', 'north']);
      assert.match(dead.headers['millrace-error'], /^DECLINED: .*Card \*\*\* was declined/);
      assert.deepEqual([dead.headers['millrace-attempts'], dead.headers['millrace-source']], ['3', 'both.in']);
      assertSequence(await values('both.faults', 3), [
        [3, 1, false],
        [3, 2, false],
        [3, 3, true],
      ]);
      assert.deepEqual([await system().drain('both.a'), await system().drain('both.b')], [[], []]);
    });

    it('dead-letters a body that does not parse at once, and runs the next', async () => {
      await system().put('both.in', [
        { body: Buffer.from('{bad'), contentType: 'application/json' },
        json({ n: 4, failures: 0 }),
      ]);
      const [dead] = await letters('both.in.dlq', 1);
      assert.deepEqual([dead.body.toString(), dead.headers['millrace-attempts']], ['{bad', '1']);
      assert.match(dead.headers['millrace-error'], /^INVALID_REQUEST: /);
      assert.equal((await values('both.a', 1))[0].n, 4);
    });

    it('retries in place when ordered', async () => {
      await put(
        'ordered.in',
        [2, 0, 9, 1].map((failures) => ({ failures })),
      );
      assertSequence(
        (await values('ordered.out', 3)).map(({ failures }) => failures),
        [2, 0, 1],
      );
      assert.deepEqual(await values('ordered.in.dlq', 1), [{ failures: 9 }]);
    });

    it('runs a key once, among twins and across a restart', async () => {
      await put(
        'once.in',
        ['a', 'a', 'a', 'b'].map((key) => ({ key })),
      );
      await runner.waitForLine('is a duplicate', 2);
      assert.deepEqual((await values('once.out', 2)).map(({ key }) => key).sort(), ['a', 'b']);
      await restart(() => put('once.in', [{ key: 'a' }, { key: 'c' }]));
      await runner.waitForLine('is a duplicate');
      assert.deepEqual(await values('once.out', 1), [{ key: 'c' }]);
    });

    it('delays a message, behind a longer delay and across a restart', async () => {
      await post(runner, '/to/relay.in?wait=1h', { wait: 'long' });
      const sentAt = Date.now();
      await post(runner, '/to/relay.in?wait=1200ms', { wait: 'short' });
      await restart();
      assert.deepEqual(await values('relay.out', 1), [{ wait: 'short' }]);
      assert.ok(Date.now() - sentAt >= 1200);
    });

    if (!lacks.includes('topics')) {
      it('gives each subscription what matches, and redelivers to one alone', async () => {
        await post(runner, '/announce/sale.uk.refund', { amount: 5 });
        await post(runner, '/announce/sale.uk.paid', { amount: 600 });
        await post(runner, '/announce/sale.uk.refund', { amount: 500 });
        await post(runner, '/announce/sale.paid', { isFlaky: true });
        assert.deepEqual(await values('topic.one', 1), [['sale.paid', 2]]);
        const topics = ['sale.uk.refund', 'sale.uk.paid', 'sale.uk.refund', 'sale.paid'];
        assertSequence(
          await values('topic.any', 4),
          topics.map((topic) => [topic, 1]),
        );
        assert.deepEqual(await values('topic.filtered', 1), [[500]]);
      });

      it('keeps what is published while the runner is down', async () => {
        await restart(async () => {
          const connector = await connectorOn(system());
          const message = { id: 'meanwhile', headers: {}, ...json({}) };
          await connector.send([{ connector, to: { kind: 'topic', name: 'sale.late' }, message }]);
          await connector.close();
        });
        assert.deepEqual(await values('topic.one', 1), [['sale.late', 1]]);
      });
    }

    if (!lacks.includes('replies')) {
      it('gives each request its own reply, and passes a failure on', async () => {
        const answers = await Promise.all(numbers(10).map(async (n) => (await post(runner, '/ask', { n })).json()));
        assert.deepEqual(
          answers,
          numbers(10).map((n) => ({ square: n * n })),
        );
        const refused = await post(runner, '/ask', { n: -1 });
        assert.deepEqual(
          [refused.status, await refused.json()],
          [409, { error: { code: 'PASSED_ON', message: 'NEGATIVE' } }],
        );
      });
    }

    it('lists, browses and takes messages without losing any', async () => {
      await put('shelf', numbers(5));
      const connector = await connectorOn(system());
      try {
        const depth = async () => (await connector.list(['shelf'])).find(({ name }) => name === 'shelf')?.depth;
        await until(
          async () => (await depth()) === (lacks.includes('count') ? null : 5),
          () => 'the depth of shelf',
        );
        assert.deepEqual([!connector.browse, !connector.take], [lacks.includes('browse'), lacks.includes('take')]);
        if (!connector.browse) return;
        const browse = (limit: number) => connector.browse('shelf', limit);
        const numbersIn = (found) => found.map(({ body }) => Number(Buffer.from(body).toString()));
        assert.equal((await browse(2)).length, 2);
        const all = await until(
          async () => ((found) => found.length === 5 && found)(await browse(10)),
          () => 'all five',
        );
        assert.deepEqual(numbersIn(all).sort(), numbers(5));
        if (!connector.take) return;
        const { id } = all[numbersIn(all).indexOf(3)];
        assert.equal(await connector.take('shelf', 'no such id', (delivery) => delivery.acknowledge()), 0);
        assert.equal(await connector.take('shelf', id, (delivery) => delivery.acknowledge()), 1);
        const takeZero = async (delivery) =>
          void (numbersIn([delivery.message])[0] === 0 && (await delivery.acknowledge()));
        await until(
          async () => (await browse(10)).length === 4,
          () => 'four to be left',
        );
        await connector.take('shelf', undefined, takeZero);
        assert.deepEqual((await values('shelf', 3)).sort(), [1, 2, 4]);
      } finally {
        await connector.close();
      }
    });
  });

  it('dead-letters a message that keeps killing the runner, and none of its neighbours', async () => {
    let runner;
    const backEnd = createServer((request, response) => {
      if (request.url === '/3') void runner.kill();
      else setTimeout(() => response.end(), 50);
    });
    await once(backEnd.listen(0, '127.0.0.1'), 'listening');
    const project = projectOn(
      system(),
      `
flows:
  fragile:
    trigger:
      queue: { name: fragile.in }
    concurrency: 6
    steps:
      - http:
          url: http://127.0.0.1:${(backEnd.address() as { port: number }).port}/\${request.body}
      - publish: { queue: fragile.out }
`,
    );
    await system().put('fragile.in', numbers(6).map(json));
    const { data } = system();
    try {
      for (let starts = 1; ; starts++) {
        runner = startCli(['run', project, '--env', 'real', ...(data ? ['--data', data] : [])]);
        const gaveUp = await runner.waitForLine('RUNNER_CRASHED').catch(() => false);
        assert.ok(starts <= 6, runner.output);
        if (gaveUp) break;
      }
      const [dead, ...others] = await collect(system(), 'fragile.in.dlq', 1);
      assert.deepEqual([valueIn(dead), others], [3, []]);
      assert.match(dead.headers['millrace-error'], /^RUNNER_CRASHED: /);
      const done = new Set();
      const allDone = async () =>
        (await system().drain('fragile.out')).reduce((set, each) => set.add(valueIn(each)), done).size === 5;
      await until(allDone, () => `the healthy messages.\n${runner.output}`);
    } finally {
      await runner.kill();
      backEnd.close();
    }
  });

  it('loses no accepted message when the runner is killed, or the broker crashes, under load', async function () {
    this.timeout(180_000);
    const { duplicates } = await underLoad(system(), { messages, kills: 3, crashesBroker: Boolean(system().crash) });
    if (isAtomic) assert.equal(duplicates, 0);
  });
}
