import assert from 'node:assert/strict';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { LogFlusher } from '../../../runner/connectors/sql/sqlite-flusher.ts';
import { Runner } from '../../../runner/host/runner.ts';
import { makeProject, startRunner } from '../../support/cli.ts';
import { settingsOf, types } from '../connectors/sql/opened.ts';

const add = (id) => `sql: "insert into entry (id) values (${id})"`;
const fail = '{ stop: { error: NO } }';
const actions = ['join-if-possible', 'begin-or-join', 'always-begin', 'always-join', 'none'];
const nameOf = (action) => action.replaceAll('-', '_');

const flow = (name, steps, more = '') => `
  ${name}:
    trigger: { http: { method: POST, path: /${name} } }
    steps: [${steps}]
    ${more}`;
const inTransaction = 'transaction: always-begin';

const flows = [
  flow(
    'take',
    '{ id: all, sql: select id from entry order by id }, { sql: delete from entry }',
    'response: { body: "${map(all.rows, row => row.id)}" }',
  ),
  // Called, so that no check can know whether a transaction is open.
  ...actions.flatMap((action) => [
    `\n  ${nameOf(action)}:\n    steps: [{ transaction: ${action}, steps: [{ ${add(1)} }, { when: request.body.inner, stop: { error: NO } }] }]`,
    flow(`bare_${nameOf(action)}`, `{ call: ${nameOf(action)} }`),
    flow(`open_${nameOf(action)}`, `{ call: ${nameOf(action)} }, { ${add(2)} }, ${fail}`, inTransaction),
  ]),
  flow(
    'savepoints',
    `{ ${add(1)} },
      { ${add(1)}, handlers: [{ on: constraint, set: { seen: true } }] },
      { steps: [{ ${add(2)} }, ${fail}], handlers: [{ on: stop, set: { seen: true } }] },
      { steps: [{ ${add('${10 + retries}')} }], handlers: [{ when: retries < 2, retry: { count: 5 } }] }`,
    inTransaction,
  ),
  flow(
    'parallel',
    `{ split: { over: "\${range(0, 20)}", parallel: true, maxFailures: all, steps: [
        { ${add('${item}')} }, { wait: 1ms }, { ${add('${item + 100}')} }, { when: item % 5 != 0, stop: { error: NO } } ] } }`,
    inTransaction,
  ),
  flow('suspended', `{ ${add(1)} }, { ${add(2)}, transaction: always-begin }, ${fail}`, inTransaction),
  flow('digits', `{ ${add('${request.body.id}')} }`),
  flow('many', `{ split: { over: "\${range(0, 50)}", steps: [{ ${add('${item}')} }] } }`),
  flow('manyAndWaits', `{ split: { over: "\${range(0, 5)}", steps: [{ ${add('${item}')} }, { wait: 0ms }] } }`),
  flow('hold', `{ ${add(1)} }, { log: holding }, { wait: 1m }`, inTransaction),
  flow(
    'peek',
    '{ id: all, sql: select id from entry, timeout: 5s }',
    `${inTransaction}\n    response: { body: "\${all.rows}" }`,
  ),
  flow('next', `{ id: top, sql: "select count(*) as n from entry" }, { ${add('${top.rows[0].n}')} }`, inTransaction),
];

async function project(type) {
  const db = { ...(await settingsOf(type)), init: 'create table if not exists entry (id bigint primary key)' };
  return makeProject({ 'a.flow.yaml': `connectors:\n  db: ${JSON.stringify(db)}\nflows:${flows.join('')}\n` });
}

function post(url, name, body = '{}') {
  return fetch(`${url}/${name}`, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
}

for (const type of types) {
  describe(`sql steps on ${type}`, () => {
    let runner;
    let url;
    let logged = (_message: string) => {};
    const rowsAfter = async (name, body?) => {
      const { status } = await post(url, name, body);
      return [status, await (await post(url, 'take')).json()];
    };
    before(async () => {
      runner = new Runner({ path: await project(type), port: 0, sink: ({ message }) => logged(message) });
      [url] = await runner.start();
    });
    after(() => runner.stop(false));

    const whenFailingInside = {
      'join-if-possible': [1],
      'begin-or-join': [],
      'always-begin': [],
      'always-join': [],
      none: [1],
    };
    for (const action of actions) {
      it(`follows ${action} with no transaction open`, async () => {
        const name = `bare_${nameOf(action)}`;
        assert.deepEqual(await rowsAfter(name), action === 'always-join' ? [500, []] : [204, [1]]);
        assert.deepEqual((await rowsAfter(name, '{"inner":true}'))[1], whenFailingInside[action]);
      });

      it(`follows ${action} inside a transaction that rolls back`, async () => {
        const isIndependent = action === 'always-begin' || action === 'none';
        assert.deepEqual(await rowsAfter(`open_${nameOf(action)}`), [422, isIndependent ? [1] : []]);
      });
    }

    it('undoes just the attempts that failed or were retried', async () => {
      assert.deepEqual(await rowsAfter('savepoints'), [204, [1, 12]]);
    });

    it('undoes just the parallel items that failed', async () => {
      assert.deepEqual(await rowsAfter('parallel'), [204, [0, 5, 10, 15, 100, 105, 110, 115]]);
    });

    it('writes beside its own open transaction, or fails at once where it cannot', async () => {
      assert.deepEqual(await rowsAfter('suspended'), type === 'sqlite' ? [502, []] : [422, [2]]);
    });

    it('keeps the digits of a request', async () => {
      await post(url, 'digits', '{"id":9007199254740993}');
      assert.equal(await (await post(url, 'take')).text(), '[9007199254740993]');
    });

    if (type !== 'sqlite') return;

    it('flushes once for a split that talks only to the database, and otherwise for each commit', async () => {
      const { flush } = LogFlusher.prototype;
      let flushes = 0;
      LogFlusher.prototype.flush = function () {
        return flush.call(this).then(() => void flushes++);
      };
      try {
        for (const [name, expected] of [
          ['many', 1],
          ['manyAndWaits', 5],
        ] as const) {
          flushes = 0;
          await post(url, name);
          assert.equal(flushes, expected);
          await post(url, 'take');
        }
      } finally {
        LogFlusher.prototype.flush = flush;
      }
    });

    it('keeps what a transaction has read true until it writes', async () => {
      await Promise.all(Array.from({ length: 9 }, () => post(url, 'next')));
      assert.deepEqual(await rowsAfter('next'), [204, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]]);
    });

    it('does not make a transaction that only reads wait for a writer', async () => {
      await new Promise<void>((resolve) => {
        logged = (message) => message === 'holding' && resolve();
        post(url, 'hold').catch(() => {});
      });
      assert.deepEqual(await (await post(url, 'peek')).json(), []);
    });
  });
}

describe('SQLite under the built runner', () => {
  it('keeps what it answered for across a kill, and drops what was uncommitted', async () => {
    const folder = await project('sqlite');
    const first = await startRunner(folder);
    await post(first.url, 'digits', '{"id":7}');
    post(first.url, 'hold').catch(() => {});
    await first.waitForLine('holding');
    await first.kill();
    const second = await startRunner(folder);
    assert.deepEqual(await (await post(second.url, 'take')).json(), [7]);
    assert.equal((await second.stop()).code, 0);
  });

  it('leaves no endless statement holding the file when the runner alone is killed', async () => {
    const endless =
      'with recursive c(x) as (select 1 union all select x + 1 from c) insert into t select count(*) from c';
    const folder = makeProject({
      'a.flow.yaml': `connectors:\n  db: { type: sqlite, file: a.db, init: create table t (n) }\nflows:${flow('spin', `{ sql: "${endless}" }`)}`,
    });
    const runner = await startRunner(folder);
    post(runner.url, 'spin').catch(() => {});
    const other = new DatabaseSync(path.join(folder, 'a.db'));
    const isLocked = () => {
      try {
        other.exec('begin immediate; commit');
        return false;
      } catch {
        return true;
      }
    };
    while (!isLocked()) await new Promise((resolve) => setTimeout(resolve, 10));
    runner.child.kill('SIGKILL');
    other.exec('pragma busy_timeout = 30000');
    assert.equal(isLocked(), false);
    other.close();
  });
});
