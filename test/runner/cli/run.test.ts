import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { makeProject, runCli, startCli, startRunner, writeFiles } from '../../support/cli.ts';

const answering = (body, steps = '[]') => `
flows:
  answer:
    trigger: { http: { path: /a } }
    steps: ${steps}
    response:
      body: ${body}
`;

const text = async (runner, route = '/a', init = undefined) => (await fetch(runner.url + route, init)).text();

describe('millrace run', () => {
  const started = [];
  const start = async (...args) => started[started.push(await startRunner(...args)) - 1];
  afterEach(() => Promise.all(started.splice(0).map((runner) => runner.kill())));

  it('applies an environment field by field, with .env under the real environment', async () => {
    const project = makeProject({
      'millrace.yaml': `
connectors:
  api: { type: listener, path: /v1, maxBodySize: "\${env.MOST}" }
constants: { region: north, kept: same }
environments:
  south:
    connectors: { api: { path: /v2 } }
    constants: { region: south }
`,
      '.env': '\uFEFFMOST=1KB\r\nA=file\r\nB=file\r\n',
      'sub/a.flow.yml': answering('${region} ${kept} ${env.A} ${env.B}'),
      'nested/millrace.yaml': '',
      'nested/a.flow.yaml': answering('other project'),
    });
    const runner = await start(project, { args: ['--env', 'south'], env: { B: 'real' } });
    const origin = { url: new URL(runner.url).origin };
    assert.equal(await text(origin, '/v2/a'), 'south same file real');
    assert.equal((await fetch(`${origin.url}/v2/a`, { method: 'POST', body: 'x'.repeat(2000) })).status, 413);
  });

  it('names a setting whose variable is not set, and its place', async () => {
    const project = makeProject({
      'a.flow.yaml': `connectors:\n  api:\n    type: listener\n    path: \${env.NOT_THERE}\n${answering('x')}`,
    });
    const { code, stderr } = await runCli(['run', project, '--port', '0']);
    assert.equal(code, 1);
    assert.match(stderr, /a\.flow\.yaml:4:11: .*env\.NOT_THERE.* is not set/);
  });

  it('writes JSON logs with run ids, masks secrets, and lets no text forge a line', async () => {
    const flows = `
flows:
  tell:
    trigger: { http: { path: /a } }
    params:
      pin: { type: text, secret: true }
    steps:
      - log: \${request.body} \${env.BANK_TOKEN} \${env.CITY} \${request.headers.Authorization} \${request.body.note}
`;
    const project = makeProject({ 'a.flow.yaml': flows, '.env': 'BANK_TOKEN=t0ps3cret\nCITY=Leeds' });
    const body = JSON.stringify({ pin: 'p"1234', note: 'a\nforged\u001b[2J' });
    const request = {
      method: 'POST',
      body,
      headers: { 'content-type': 'application/json', authorization: 'Bearer xyz' },
    };
    for (const format of ['json', 'text']) {
      const runner = await start(project, { args: ['--log-format', format] });
      await text(runner, '/a', request);
      const line = await runner.waitForLine('Leeds');
      assert.ok(line.endsWith(format === 'json' ? '"}' : 'a\\nforged\\u001b[2J'), line);
      assert.match(format === 'json' ? JSON.parse(line).run : line, /[0-9a-f]{6}-1/);
      assert.doesNotMatch(runner.output, /1234|t0ps3cret|xyz/);
    }
  });

  it('refuses a project with errors, and with --proceed runs the sound flows', async () => {
    const project = makeProject({
      'a.flow.yaml': `${answering('fine')}  broken:\n    trigger: { http: { path: /b } }\n    steps: [{ log: "\${nope}" }]\n`,
    });
    const refused = await runCli(['run', project, '--port', '0']);
    assert.equal(refused.code, 1);
    assert.match(refused.stderr, /a\.flow\.yaml:10:.*unknown-variable[^]*--proceed/);
    const runner = await start(project, { args: ['--proceed'] });
    assert.deepEqual([await text(runner), (await fetch(`${runner.url}/b`)).status], ['fine', 503]);
  });

  it('never proceeds past bad YAML', async () => {
    const { code, stderr } = await runCli(['run', makeProject({ 'a.flow.yaml': 'flows:\n  a: [\n' }), '--proceed']);
    assert.equal(code, 1);
    assert.match(stderr, /yaml-syntax/);
  });

  it('reloads on save, without rerunning start-up flows or losing the cache', async () => {
    const startup =
      '  first:\n    trigger: { startup: true }\n    steps: [{ cache: { starts: "${(cache.starts ?? 0) + 1}" } }]\n';
    const project = makeProject({ 'millrace.yaml': '', 'a.flow.yaml': answering('one') + startup });
    const runner = await start(project, { args: ['--watch'] });
    writeFileSync(path.join(project, 'a.flow.yaml'), answering('two ${cache.starts}') + startup);
    await runner.waitForLine('Reloaded');
    assert.equal(await text(runner), 'two 1');
    writeFiles(project, { 'new/b.flow.yaml': 'flows: [' });
    await runner.waitForLine('last good version');
    assert.equal(await text(runner), 'two 1');
  });

  it('exits if a start-up flow fails', async () => {
    const project = makeProject({
      'a.flow.yaml':
        'flows:\n  first:\n    trigger: { startup: true }\n    steps: [{ stop: { error: NO, message: Not today } }]\n',
    });
    const { code, stdout, stderr } = await runCli(['run', project]);
    assert.equal(code, 1);
    assert.match(stderr, /start-up flow first failed: Not today/);
    assert.doesNotMatch(stdout, /ready/);
  });

  it('lets one runner own a data folder, until it is killed', async () => {
    const project = makeProject({ 'a.flow.yaml': answering('x', '[{ publish: { queue: q } }]') });
    const first = await start(project);
    const second = await runCli(['run', project, '--port', '0']);
    assert.equal(second.code, 1);
    assert.match(second.stderr, /Another runner is using/);
    await first.kill();
    assert.equal(await text(await start(project)), 'x');
  });

  for (const [signals, wait, status] of [
    [1, '300ms', 200],
    [2, '1h', 503],
  ]) {
    if (process.platform === 'win32') continue;
    it(`answers a run in flight with ${status} after ${signals} signals`, async () => {
      const runner = await start(
        makeProject({ 'a.flow.yaml': answering('done', `[{ log: begun }, { wait: ${wait} }]`) }),
      );
      const answer = fetch(`${runner.url}/a`);
      await runner.waitForLine('begun');
      runner.child.kill('SIGTERM');
      await runner.waitForLine('Stopping');
      if (signals > 1) runner.child.kill('SIGTERM');
      assert.equal((await answer).status, status);
      assert.equal((await runner.ended).code, 0);
    });
  }

  for (const [args, message] of [
    [['run', 'missing.flow.yaml'], /no file or folder/],
    [['run', '.'], /2 separate projects/],
    [['run', 'a.flow.yaml', '--env', 'moon'], /no environment named moon/],
    [['run', 'a.flow.yaml', '--port', 'http'], /A port is/],
    [['frobnicate'], /unknown command/],
  ]) {
    it(`ends with 2 for "${args.join(' ')}"`, async () => {
      const cwd = makeProject({ 'a.flow.yaml': answering('a'), 'b.flow.yaml': answering('b') });
      const { code, stderr } = await startCli(args, { cwd }).ended;
      assert.equal(code, 2);
      assert.match(stderr, message);
    });
  }
});
