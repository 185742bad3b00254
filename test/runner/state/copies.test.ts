import assert from 'node:assert/strict';
import { makeProject, runCli, startRunner } from '../../support/cli.ts';
import { databaseServer } from '../../support/databases.ts';
import { post } from '../../support/messaging/project.ts';
import { startRabbitMq } from '../../support/messaging/rabbitmq.ts';
import { json, until } from '../../support/messaging/transport.ts';

const flows = `
flows:
  tick:
    trigger: { schedule: { cron: "* * * * * *" } }
    steps:
      - sql: insert into ticks values (\${formatDate(now(), "HH:mm:ss")})
  thrice:
    trigger: { schedule: { every: 50ms, initialDelay: 0, repeat: 3 } }
    steps:
      - sql: insert into ticks values ('thrice')
  once:
    trigger: { http: { method: POST, path: /once, dedupe: { key: "\${request.body.id}" } } }
    steps:
      - wait: 100ms
    response:
      body: \${uuid()}
  tally:
    trigger: { http: { method: GET, path: /tally } }
    steps:
      - { id: ticks, sql: select name from ticks }
      - { id: done, sql: select count(distinct id) as count from done }
    response:
      body:
        ticks: \${map(ticks.rows, row => row.name)}
        done: \${done.rows[0].count}
`;

const consumer = `
  work:
    trigger: { queue: { name: work, dedupe: { key: "\${request.body.id}" } } }
    concurrency: 4
    steps:
      - sql: insert into done values (\${request.body.id})
`;

const init = 'create table if not exists ticks (name text); create table if not exists done (id integer)';

describe('several copies with shared state', () => {
  const copies = [];
  afterEach(() => Promise.all(copies.splice(0).map((copy) => copy.kill())));

  async function startCopies(type, more = '', connectors = {}) {
    const { settings } = await databaseServer(type);
    const project = makeProject({
      'millrace.yaml': JSON.stringify({
        name: 'copies',
        state: 'db',
        connectors: { db: { ...settings, init }, ...connectors },
      }),
      'a.flow.yaml': flows + more,
    });
    for (let count = 0; count < 3; count++)
      copies.push(await startRunner(project, { args: ['--data', makeProject({})] }));
  }

  async function tallyWhen(holds) {
    let tally;
    const probe = async () => holds((tally = await (await fetch(`${copies[2].url}/tally`)).json()));
    await until(probe, () => `the tally: ${JSON.stringify(tally)}\n${copies[2].output.slice(-2000)}`);
    return tally;
  }

  function assertNoneDoubled({ ticks }) {
    const seconds = ticks.filter((name) => name !== 'thrice');
    assert.equal(new Set(seconds).size, seconds.length, String(seconds));
    assert.equal(ticks.length - seconds.length, 3);
  }

  it('run each schedule once and each key once, on MySQL', async () => {
    await startCopies('mysql');
    const answers = await Promise.all(copies.map(async (copy) => (await post(copy, '/once', { id: 'A1' })).text()));
    assert.equal(new Set(answers).size, 1);
    assert.notEqual(await (await post(copies[0], '/once', { id: 'a1' })).text(), answers[0]);
    const { ticks } = await tallyWhen(() => true);
    assertNoneDoubled(await tallyWhen((tally) => tally.ticks.length >= Math.max(ticks.length, 3) + 2));
  });

  it('lose nothing and double no schedule when one is killed under load, on PostgreSQL and RabbitMQ', async function () {
    this.timeout(150_000);
    const rabbit = await startRabbitMq(4);
    try {
      await startCopies('postgres', consumer, { broker: rabbit.settings });
      await rabbit.put(
        'work',
        Array.from({ length: 1500 }, (_, id) => json({ id })),
      );
      const { ticks, done } = await tallyWhen((tally) => tally.done > 100);
      await copies[0].kill();
      assert.ok(done < 1500, 'The kill came after the load.');
      assertNoneDoubled(await tallyWhen((tally) => tally.done === 1500 && tally.ticks.length > ticks.length + 2));
    } finally {
      await rabbit.stop();
    }
  });

  it('are warned of by a build that has no state', async () => {
    const { stdout } = await runCli(['build', makeProject({ 'a.flow.yaml': flows })]);
    assert.match(
      stdout,
      /each has its own schedules, dedupe keys and SQLite databases\. To share schedules and dedupe keys/,
    );
  });
});
