import assert from 'node:assert/strict';
import path from 'node:path';
import { markersIn, setOffline } from '../../../runner/enactor/offline.ts';
import { makeProject, runCli, startRunner, writeFiles } from '../../support/cli.ts';
import { debugSessions } from '../../support/debug.ts';
import { diagram, link, provider, queue, settings, storeAndForward } from '../../support/diagrams.ts';
import { post } from '../../support/messaging/project.ts';
import { until } from '../../support/messaging/transport.ts';
import { freePort } from '../../support/processes.ts';

const flows = `flows:
  sell:
    trigger: { http: { method: POST, path: /sales } }
    transaction: always-begin
    steps:
      - split:
          over: \${request.body}
          steps:
            - publish: { output: Till.Sales, body: { n: "\${item}" } }
`;
const estate = (given = {}) => ({
  'estate.xml': diagram(storeAndForward(given)),
  'millrace.yaml': settings,
  'a.flow.yaml': flows,
});

describe('an Enactor diagram on the command line', () => {
  const runners = [];
  afterEach(() => Promise.all(runners.splice(0).map((runner) => runner.kill())));
  const start = async (program, ...args) => runners[runners.push(await startRunner(program, { args })) - 1];

  async function json(project, ...args) {
    const { stdout, stderr, code } = await runCli([...args, '--project', project, '--json']);
    assert.equal(code, 0, stderr);
    return JSON.parse(stdout);
  }
  const whenDepth = (project, wanted, count) =>
    until(
      async () => (await json(project, 'queue', 'list')).some(({ name, depth }) => name === wanted && depth >= count),
      () => runners.at(-1).output,
    );

  it('is checked in a folder with no project, where other XML is passed over', async () => {
    const folder = makeProject({
      'é #2/a.xml': `\uFEFF${diagram(queue('Q'), link('Q', 'Gone')).replaceAll('\n', '\r\n')}`,
      'pom.xml': '<project>&',
    });
    const { code, stdout } = await runCli(['check', folder, '--format', 'json']);
    assert.deepEqual(
      [code, JSON.parse(stdout).map(({ line, code: found }) => [line, found])],
      [1, [[3, 'unknown-target']]],
    );
    assert.match((await runCli(['check', path.join(folder, 'pom.xml')])).stderr, /not an Enactor connection diagram/);
  });

  it('runs by itself, and reloads when it is saved', async () => {
    const folder = makeProject({ 'alone.xml': diagram(storeAndForward()) });
    const file = path.join(folder, 'alone.xml');
    const runner = await start(file, '--poll', '20ms', '--watch');
    await json(file, 'queue', 'send', 'Local', 'one');
    await whenDepth(file, 'Central', 1);
    writeFiles(folder, { 'alone.xml': diagram(storeAndForward(), queue('Copy'), link('Up', 'Copy')) });
    await runner.waitForLine(/Reloaded/);
    await json(file, 'queue', 'send', 'Local', 'two');
    await whenDepth(file, 'Copy', 1);
  });

  it('exchanges messages between two runners with a device type each', async () => {
    const url = `http://127.0.0.1:${await freePort()}`;
    const account = 'username: pos, password: "${env.UNSET ?? \'a long secret\'}"';
    const yaml = `${settings}  providers: { Http: toEm }
  credentials:
    MESSAGES: { url: "${url}", ${account} }
connectors:
  toEm: { type: http-queue }
  EM: { type: http-queue, listen: "${url}", ${account} }
`;
    const signedIn = provider('Http', { endpointReference: { accountCredentialsId: 'MESSAGES' } });
    const project = makeProject({
      ...estate(),
      'estate.xml': diagram(storeAndForward({ pollInterval: 20 })).replace(provider('Http'), signedIn),
      'millrace.yaml': yaml,
      'b.flow.yaml':
        'flows:\n  book:\n    trigger: { input: { application: Ledger, name: Sales } }\n    steps:\n      - log: Booked ${request.body.n}\n',
    });
    const on = (device) => start(project, '--device', device, '--data', path.join(project, `.${device}`));
    const till = await on('POS');
    await post(till, '/sales', [1, 2, 3]);
    await till.waitForLine(/leaves its messages/);
    const manager = await on('EM');
    await manager.waitForLine(/Booked 3/);
    assert.deepEqual(
      [manager.output.match(/Booked \d/g), till.output.match(/Booked/)],
      [['Booked 1', 'Booked 2', 'Booked 3'], null],
    );
  });

  it('delivers 10,000 messages once and in order, through an outage and two crashes', async () => {
    const folder = makeProject(estate({ pollInterval: 20 }));
    const numbers = Array.from({ length: 10_000 }, (_, n) => n);
    assert.deepEqual(await json(folder, 'device', 'offline', 'EM'), [
      { name: 'POS', online: true },
      { name: 'EM', online: false },
    ]);
    const first = await start(folder);
    assert.equal((await post(first, '/sales', numbers)).status, 204);
    await first.waitForLine(/leaves its messages/);
    await first.kill();

    const second = await start(folder);
    await second.waitForLine(/leaves its messages/);
    setOffline(markersIn(path.join(folder, '.millrace')), 'EM', false);
    await second.waitForLine(/moving messages again/);
    await second.kill();
    assert.ok(
      (await json(folder, 'queue', 'list'))
        .filter(({ name }) => /^(Local|Central)$/.test(name))
        .every(({ depth }) => depth > 0),
      'It died midway.',
    );

    await start(folder);
    await whenDepth(folder, 'Central', numbers.length);
    const messages = await json(folder, 'queue', 'peek', 'Central', '--limit', '20000');
    assert.deepEqual(
      messages.map(({ body }) => JSON.parse(body).n),
      numbers,
    );
  });
});

describe('a breakpoint in a diagram', () => {
  const session = debugSessions();

  it('stops each message at a connection and a queue connector, with the message in view', async () => {
    const debug = await session(estate()).begin({
      breakpoints: ['Till.Sales-Local', '<core:queueConnector>'],
      poll: 10,
    });
    await debug.ready();
    void debug.post('/sales', '[10.50]');
    for (const place of ['Till.Sales-Local', '<core:queueConnector>']) {
      await debug.stopsAt(place, 'breakpoint');
      assert.equal(await debug.result('request.body.n'), '10.50');
      await debug.go('continue');
    }
  });
});
