import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { makeProject, runCli, whenReady, writeFiles } from '../../support/cli.ts';
import { TestProcess } from '../../support/processes.ts';

const flows = `
flows:
  accept:
    trigger: { http: { method: POST, path: /orders } }
    steps:
      - sql: select 1
      - publish: { holder: { name: orders, default: orders.new } }
  record:
    trigger: { queue: { name: orders.other } }
    steps:
      - log: Recorded \${request.body} in \${env.REGION}
`;

const withSecrets = `
connectors:
  broker: { type: embedded }
  unused: { type: mysql, url: "mysql://app:swordfish@127.0.0.1/x" }
environments:
  live:
    connectors:
      broker:
        type: rabbitmq
        url: amqp://127.0.0.1
        username: app
        # millrace-ignore plain-secret
        password: hunter2
`;

function everyText(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((file) => readFileSync(path.join(file.parentPath, file.name), 'utf8')).join('\n');
}

async function startBuild(folder) {
  const elsewhere = makeProject({});
  cpSync(folder, elsewhere, { recursive: true });
  return whenReady(
    new TestProcess(process.execPath, [path.join(elsewhere, 'start.cjs'), '--port', '0'], { env: { REGION: 'north' } }),
  );
}

describe('millrace build', () => {
  it('writes a folder that runs elsewhere, and whose appSettings.yml moves a queue with no rebuild', async () => {
    const project = makeProject({ 'my orders.flow.yaml': flows });
    const { code, stdout } = await runCli(['build', project]);
    assert.equal(code, 0);
    assert.match(stdout, /REGION/);
    const out = path.join(project, 'build');
    assert.match(readFileSync(path.join(out, 'appSettings.yml'), 'utf8'), /orders: orders\.new/);
    assert.match(readFileSync(path.join(out, 'Dockerfile'), 'utf8'), /start\.cjs/);

    writeFiles(out, { 'appSettings.yml': 'queues:\n  orders: orders.other\n' });
    assert.match((await runCli(['build', path.join(project, 'my orders.flow.yaml')])).stdout, /was kept/);
    const runner = await startBuild(out);
    await fetch(`${runner.url}/orders`, { method: 'POST', body: 'A1' });
    await runner.waitForLine('Recorded A1 in north');
    await runner.kill();
  });

  it('holds no secrets, and just the connectors in use', async () => {
    const project = makeProject({ 'millrace.yaml': withSecrets, 'a.flow.yaml': flows, '.env': 'REGION=kept-at-home' });
    assert.equal((await runCli(['build', project, '--proceed'])).code, 0);
    const out = path.join(project, 'build');
    assert.doesNotMatch(everyText(out), /hunter2|swordfish|kept-at-home/);
    assert.match(readFileSync(path.join(out, '.env.example'), 'utf8'), /LIVE_BROKER_PASSWORD=\n/);
    const libraries = readdirSync(path.join(out, 'runner/lib')).join(' ');
    assert.match(libraries, /amqplib/);
    assert.doesNotMatch(libraries, /mysql|stomp|vscode/);
  });

  it('holds the AMQP 0-9-1 client, with which `amqp10` makes queues on RabbitMQ', async () => {
    const settings = 'connectors: { broker: { type: amqp10, url: "amqp://127.0.0.1" } }';
    const project = makeProject({ 'millrace.yaml': settings, 'a.flow.yaml': flows });
    assert.equal((await runCli(['build', project, '--proceed'])).code, 0);
    const clients = readdirSync(path.join(project, 'build/runner/lib')).filter((name) => /amqp|rhea|kafka/.test(name));
    assert.deepEqual(clients, ['amqplib.js', 'rhea.js']);
  });

  it('asks to proceed, after which a faulty flow answers 503, and keeps each attempt', async () => {
    const project = makeProject({ 'millrace.yaml': '', 'a.flow.yaml': flows.replace('select 1', 'select ${nope}') });
    const held = await runCli(['build', project]);
    assert.equal(held.code, 1);
    assert.match(held.stderr, /a\.flow\.yaml:6:.*unknown-variable[^]*--proceed/);
    assert.ok(!existsSync(path.join(project, 'build')));

    await runCli(['build', project, '--proceed']);
    const runner = await startBuild(path.join(project, 'build'));
    assert.equal((await fetch(`${runner.url}/orders`, { method: 'POST' })).status, 503);
    await runner.kill();

    writeFiles(project, { 'millrace.yaml': 'connectors: [' });
    assert.equal((await runCli(['build', project, '--proceed'])).code, 1);
    const history = JSON.parse((await runCli(['build', project, '--history', '--json'])).stdout);
    assert.deepEqual(
      history.map(({ outcome }) => outcome),
      ['failed', 'built', 'held'],
    );
    assert.equal(history[2].findings[0].code, 'unknown-variable');
  });

  it('never writes into a folder of other files', async () => {
    const project = makeProject({ 'a.flow.yaml': flows, 'build/mine.txt': 'mine' });
    const { code, stderr } = await runCli(['build', project]);
    assert.equal(code, 1);
    assert.match(stderr, /no build wrote/);
    assert.deepEqual(readdirSync(path.join(project, 'build')), ['mine.txt']);
  });
});
