import assert from 'node:assert/strict';
import { parseYaml } from '../../language/source/parse-yaml.ts';
import { valueOf } from '../../language/source/yaml-value.ts';
import { indented } from '../../language/source/yaml-write.ts';
import { makeProject, runCli } from '../support/cli.ts';
import { connect, connectAt, flowWith, stepsWith } from '../support/language-server.ts';

function ask(client, request, params = {}) {
  return client.connection.sendRequest(`millrace/${request}`, {
    textDocument: { uri: client.uri('a.flow.yaml') },
    ...params,
  });
}

describe('what the server says for running', () => {
  it('lists the flows that can run, and follows the tests as they are edited', async () => {
    const client = await connect({
      'a.flow.yaml': 'flows:\n  a: {}\n  off: { exclude: true }\n  b: {}\n',
      'a.flowtest.yaml': 'tests:\n  first: { flow: a }\n',
    });
    const { flows } = await ask(client, 'flows');
    assert.deepEqual(
      flows.map(({ name, range }) => `${name} ${range.start.line}`),
      ['a 1', 'b 3'],
    );
    const titles = async () => (await ask(client, 'tests')).flatMap(({ tests }) => tests.map(({ name }) => name));
    assert.deepEqual(await titles(), ['first']);
    const told = new Promise((resolve) => client.connection.onNotification('millrace/testsChanged', resolve));
    await client.open('a.flowtest.yaml', 'tests:\n  first: { flow: a }\n  2nd é: { flow: b }\n');
    await told;
    assert.deepEqual(await titles(), ['first', '2nd é']);
  });

  it("builds a sample that the flow's params accept", async () => {
    const flow = flowWith(
      '  shop: integer',
      '  amount: { type: number, min: 10.50 }',
      '  debt: { type: integer, max: -1, path: buyer.debt }',
      '  buyer: object',
      '  codes: { type: list, path: "lines[].code" }',
      '  second: { type: boolean, path: "lines[1].ok" }',
      '  code: { type: text, minLength: 12, maxLength: 12 }',
      '  currency: { oneOf: [EUR, USD] }',
      '  day: { type: date, from: query }',
      '  tenant: { from: header, path: X-Tenant, default: north }',
      'trigger: { http: { method: POST, path: "/{shop}/{rest*}" } }',
    );
    const sample = await ask(await connect({ 'a.flow.yaml': flow }), 'sampleRequest', { flow: 'a' });
    const { path, headers, body } = valueOf(parseYaml(sample).root);
    assert.deepEqual(
      [Object.keys(path), headers, `${body.amount}`],
      [['shop', 'rest'], { 'X-Tenant': 'north' }, '10.50'],
    );
    const test = ['tests:', '  t:', '    flow: a', '    request:', ...indented(sample.split('\n'), 6)].join('\n');
    const { code, stdout } = await runCli(['test', makeProject({ 'a.flow.yaml': flow, 'a.flowtest.yaml': test })]);
    assert.equal(code, 0, stdout + sample);
  });

  for (const [line, expected] of [
    ['- log: a ${request.bo¦dy.id} b', 'request.body'],
    ['- log: "\\t${id ¦+ 1}"', 'id + 1'],
    ["- when: up¦per(id) == 'A'", 'upper(id)'],
    ['- set: { to¦tal: 1 }', 'total'],
    ['- log: pla¦in ${id}', undefined],
  ]) {
    it(`hovers ${expected ?? 'nothing'} in ${line}`, async () => {
      const { client, position } = await connectAt(stepsWith(line));
      assert.equal((await ask(client, 'expressionAt', { position }))?.expression, expected);
    });
  }

  it('shows values inline up to the stopped step', async () => {
    const { position, ask: lsp } = await connectAt(
      stepsWith(
        '- set: { n: "${sum(map(request.body.lines, x => x.n))}" }',
        '- ¦set: { m: "${n * n}" }',
        '- log: ${m}',
      ),
    );
    const range = { start: position, end: position };
    const values = await lsp('inlineValue', { range, context: { frameId: 1, stoppedLocation: range } });
    const shown = values.map(({ range: at, expression }) => `${at.start.line} ${expression}`);
    assert.deepEqual(shown.toSorted(), ['3 id', '5 n', '5 request.body.lines', '6 n']);
  });
});
