import assert from 'node:assert/strict';
import { makeProject, runCli } from '../../support/cli.ts';

const name = 'My Flows (é)/order copy #2.flow.yaml';
const faulty = '\ufeffflows:\r\n  a:\r\n    trigger: { startup: true }\r\n    steps:\r\n      - log: 😀 ${nope}\r\n';
const message = 'There is no variable `nope`. Declare it in `params` or `set`. If it is text, put it in quotes.';
const check = (files, ...args) => runCli(['check', ...args], { cwd: makeProject(files) });

describe('millrace check', () => {
  it('shows each fault under its line', async () => {
    const { code, stdout } = await check({ [name]: faulty });
    const frame = ['     5 |       - log: 😀 ${nope}', '       |                   ^^^^'];
    const lines = [
      `${name}:5:19: error unknown-variable: ${message}`,
      ...frame,
      '',
      '1 error, 0 warnings in 1 file.',
      '',
    ];
    assert.equal(stdout.replaceAll('\\', '/'), lines.join('\n'));
    assert.equal(code, 1);
  });

  it('passes with warnings, and does not show a secret', async () => {
    const { code, stdout } = await check({ 'millrace.yaml': 'auth:\n  a: { type: bearer, token: hunter2 }\n' });
    assert.match(stdout, /warning plain-secret[^]*token: \*{7} [^]*0 errors, 1 warning/);
    assert.doesNotMatch(stdout, /hunter2/);
    assert.equal(code, 0);
  });

  it('writes JSON', async () => {
    const { stdout } = await check({ [name]: faulty }, name, '--format', 'json');
    assert.deepEqual(JSON.parse(stdout), [
      { file: name, line: 5, column: 19, severity: 'error', code: 'unknown-variable', message },
    ]);
  });

  it('writes SARIF', async () => {
    const { version, runs } = JSON.parse((await check({ [name]: faulty }, '--format', 'sarif')).stdout);
    const [{ ruleIndex, level, locations }] = runs[0].results;
    assert.deepEqual([version, runs[0].tool.driver.rules[ruleIndex].id, level], ['2.1.0', 'unknown-variable', 'error']);
    assert.deepEqual(locations[0].physicalLocation, {
      artifactLocation: { uri: 'My%20Flows%20(%C3%A9)/order%20copy%20%232.flow.yaml' },
      region: { startLine: 5, startColumn: 19, endLine: 5, endColumn: 23 },
    });
  });

  it('exits with 2 on wrong usage', async () => {
    const ended = await Promise.all([check({}, 'missing'), check({ [name]: faulty }, '--env', 'live')]);
    assert.deepEqual(
      ended.map(({ code }) => code),
      [2, 2],
    );
  });
});
