import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { parseXml } from '../../../language/formats/xml-reader.ts';
import { makeProject, runCli } from '../../support/cli.ts';

const files = {
  'millrace.yaml': 'name: shop\n',
  'greet.flow.yaml': `flows:
  greet:
    params: { name: text }
    steps:
      - log: Greeting \${name}
    response:
      body:
        total: 10.50
        hello: \${name}
`,
  'more/greet.flowtest.yaml': `tests:
  greets Zoë:
    flow: greet
    request: { body: { name: Zoë } }
    expect: { status: 200 }
  'greets <R&D> "Bob"':
    flow: greet
    request: { body: { name: Bob } }
    expect:
      body:
        hello: Rob
        total: 10.5
`,
  'other.flow.yaml': 'flows:\n  other:\n    steps: [{ log: hi }]\n',
  'other.flowtest.yaml': 'tests:\n  runs:\n    flow: other\n',
};

describe('millrace test', () => {
  const cwd = makeProject(files);
  const test = (...args: string[]) => runCli(['test', ...args], { cwd });

  it('shows a failure with its line, a diff and the log, and keeps nothing', async () => {
    const { code, stdout } = await test();
    assert.equal(code, 1);
    assert.equal(
      stdout.replaceAll('\\', '/').replace(/\d\d:\d\d:[\d.]+ (.*) \[.*\]/, '$1'),
      `more/greet.flowtest.yaml
  ✓ greets Zoë
  ✗ greets <R&D> "Bob"

    more/greet.flowtest.yaml:11:16: body.hello is not as expected.
    - expected  + actual
      {
    -   "hello": "Rob",
    +   "hello": "Bob",
        "total": 10.5
      }

    Log:
    info  greet Greeting Bob

other.flowtest.yaml
  ✓ runs

2 passed, 1 failed
`,
    );
    assert.ok(!readdirSync(cwd).includes('.millrace'));
  });

  it('picks tests by title, file, flow file or folder', async () => {
    const picks = [
      ['--filter', 'ZOË'],
      ['other.flowtest.yaml'],
      ['greet.flow.yaml'],
      ['more'],
      ['--filter', 'none such'],
    ];
    const ends = await Promise.all(picks.map((args) => test(...args)));
    assert.deepEqual(
      ends.map(({ code, stdout }) => `${code}: ${stdout.trim().split('\n').at(-1)}`),
      [
        '0: 1 passed, 0 failed',
        '0: 1 passed, 0 failed',
        '1: 1 passed, 1 failed',
        '1: 1 passed, 1 failed',
        '1: 0 passed, 0 failed',
      ],
    );
  });

  it('writes JUnit XML', async () => {
    const { stdout, stderr } = await test('--reporter', 'junit');
    const { testsuites } = parseXml(stdout);
    assert.deepEqual([testsuites['@tests'], testsuites['@failures'], stderr], ['3', '1', '2 passed, 1 failed\n']);
    const failed = testsuites.testsuite[0].testcase[1];
    assert.equal(failed['@name'], 'greets <R&D> "Bob"');
    assert.match(failed.failure['#text'], /greet.flowtest.yaml:11:16[^]*\n\+ {3}"hello": "Bob"/);
  });

  it('writes a line of JSON for each test', async () => {
    const lines = (await test('--reporter', 'json')).stdout.trim().split('\n');
    const { passed, line, failures, covered } = JSON.parse(lines[1]);
    assert.deepEqual([lines.length, passed, line, failures[0].line, covered[0].line], [3, false, 6, 11, 5]);
  });

  it('reads a test file as Windows saves it, in a folder with an awkward name', async () => {
    const saved = Object.entries(files).map(([name, text]) => [
      `My Flows (é) #2/${name}`,
      `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    ]);
    const { stdout } = await runCli(['test', makeProject(Object.fromEntries(saved))]);
    assert.match(stdout, /greet.flowtest.yaml:11:16[^]*2 passed, 1 failed\n$/);
  });
});
