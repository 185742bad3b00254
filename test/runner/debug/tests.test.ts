import assert from 'node:assert/strict';
import path from 'node:path';
import { debugSessions } from '../../support/debug.ts';

const files = {
  'a.flow.yaml': `flows:
  pay:
    params: { amount: number }
    steps:
      - when: amount > 100
        stop: { error: TOO_LARGE }
      - id: charge
        timeout: 1s
        http: { url: "http://bank.test/charges" }
    response: { body: { paid: "\${amount}" } }
`,
  'a.flowtest.yaml': `tests:
  pays:
    flow: pay
    request: { body: { amount: 5 } }
    mocks: { charge: { delay: 500ms } }
    expect: { elapsed: 500ms }
  is wrong:
    flow: pay
    request: { body: { amount: 6 } }
    mocks: { charge: {} }
    expect: { body: { paid: 7 } }
`,
};

describe('flow tests under the debugger', () => {
  const start = debugSessions();
  const testFile = ({ folder }) => path.join(folder, 'a.flowtest.yaml');

  it('runs a test file, and gives results, differences and step coverage', async () => {
    const session = start(files);
    await session.begin({ program: testFile(session), noDebug: true });
    assert.equal((await session.event('millrace/testResult')).passed, true);
    const [failure] = (await session.event('millrace/testResult')).failures;
    assert.deepEqual(
      [failure.line, JSON.parse(failure.expected), JSON.parse(failure.actual)],
      [11, { paid: 7 }, { paid: 6 }],
    );
    const { steps } = await session.event('millrace/testCoverage');
    assert.deepEqual(
      steps.map(({ line, attempts }) => [line, attempts]),
      [
        [4, 0],
        [6, 2],
      ],
    );
    assert.equal((await session.event('exited')).exitCode, 1);
    assert.match(session.output, /1 passed, 1 failed/);
  });

  it('stops at breakpoints in the tests that are chosen, while their virtual time stands still', async () => {
    const session = start(files);
    await session.begin({ tests: [{ file: testFile(session), titles: ['pays'] }], breakpoints: ['id: charge'] });
    await session.stopsAt('id: charge', 'breakpoint');
    assert.equal(await session.result('amount'), '5');
    await session.go('next', 'response:');
    await session.go('continue');
    assert.equal((await session.event('exited')).exitCode, 0, session.output);
    assert.match(session.output, /1 passed, 0 failed/);
  });

  it('says that a project has errors, and runs nothing', async () => {
    const session = start({ ...files, 'a.flow.yaml': files['a.flow.yaml'].replace('timeout', 'timout') });
    await session.begin({ program: testFile(session) });
    const { failures, covered } = await session.event('millrace/testResult');
    assert.deepEqual([failures[0].file, failures[0].line, covered], [session.file, 8, []]);
  });
});
