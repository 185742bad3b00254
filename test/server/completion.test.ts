import assert from 'node:assert/strict';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { stepKinds } from '../../language/flow/step.ts';
import { connectAt, flowWith, stepsWith } from '../support/language-server.ts';

const snippetKind = 15;

async function labelsAt(marked, context?) {
  const items = await (await connectAt(marked)).ask('completion', { context });
  return items.filter(({ kind }) => kind !== snippetKind).map(({ label }) => label);
}

/** The text once a suggestion is taken, with its tab stops as they are sent. */
async function taking(label, marked, isSnippet = false) {
  const { client, file, ask } = await connectAt(marked);
  const item = (await ask('completion')).find(
    (each) => each.label === label && (each.kind === snippetKind) === isSnippet,
  );
  assert.ok(item, `${label} is not offered`);
  return TextDocument.applyEdits(client.document(file), [item.textEdit]);
}

async function assertOffers(marked, wanted, unwanted = []) {
  const labels = await labelsAt(marked);
  assert.deepEqual(
    wanted.filter((label) => !labels.includes(label)),
    [],
    `missing from ${labels}`,
  );
  assert.deepEqual(
    unwanted.filter((label) => labels.includes(label)),
    [],
  );
}

const project = (flow) => ({
  'millrace.yaml': `connectors:\n  crm: { type: http, url: "http://x" }\nconstants:\n  fee: { rate: 2, "a-b": x }\nparamSets:\n  paging: { page: integer }\n`,
  'b.flow.yaml': `flows:\n  b:\n    trigger: { queue: { name: orders.new } }\n    params: { total: number, note: text }\n    steps:\n      - { id: store, sql: select 1 }\n      - cache: { rates: 1 }\n`,
  '.env': 'TOKEN=secret\n',
  'a.flow.yaml': flow,
});

describe('completion of keys', () => {
  it('starts an empty file of each kind', async () => {
    await assertOffers('¦', ['flows', 'connectors'], ['tests']);
    await assertOffers('fl¦', ['flows']);
    await assertOffers({ 'millrace.yaml': '¦' }, ['name', 'environments'], ['flows']);
    assert.deepEqual(await labelsAt({ 'a.flowtest.yaml': '# Tests\n¦' }), ['tests']);
  });

  it('offers every step kind after a dash', () => assertOffers(stepsWith('- log: x', '- ¦'), Object.keys(stepKinds)));

  it('leaves out what is written, and what cannot stand beside it', () =>
    assertOffers(stepsWith('- log: x', '  id: one', '  ¦'), ['when', 'handlers'], ['id', 'log', 'http']));

  it('goes by indentation on a blank line', async () => {
    const at = (indent) => stepsWith('- http:', '    path: /x') + ' '.repeat(indent) + '¦';
    await assertOffers(at(10), ['connector'], ['when', 'path']);
    await assertOffers(at(8), ['when'], ['connector']);
    await assertOffers(at(4), ['response'], ['when', 'steps']);
    await assertOffers(at(0), ['connectors'], ['flows']);
  });

  it('copes with half a key above, between and below others', async () => {
    for (const lines of [['con¦', 'path: /x'], ['path: /x', 'con¦', 'method: GET'], ['path: /x', 'con¦'], ['con¦']]) {
      await assertOffers(
        stepsWith('- http:', ...lines.map((line) => `    ${line}`), '- log: x'),
        ['connector'],
        ['when'],
      );
    }
  });

  it('works inside brackets, closed or not', async () => {
    for (const rest of ['¦ }', 'con¦ }', 'con¦', '¦']) {
      await assertOffers(stepsWith(`- http: { path: /x, ${rest}`, '- log: x'), ['connector'], ['path', 'when']);
    }
  });

  it('puts required fields first', async () =>
    assert.equal((await labelsAt(flowWith('trigger:', '  http:', '    ¦')))[0], 'path'));

  it("follows a connector's type", async () => {
    assert.deepEqual(await labelsAt('connectors:\n  c:\n    ¦'), ['type']);
    await assertOffers('connectors:\n  c:\n    type: listener\n    ¦', ['port'], ['url', 'type']);
  });

  it('opens the value, in the style of its place', async () => {
    assert.equal(await taking('when', stepsWith('- wh¦')), stepsWith('- when: '));
    assert.equal(await taking('http', stepsWith('- ht¦')), stepsWith('- http:', '    '));
    assert.equal(
      await taking('handlers', stepsWith('- log: x', '  ha¦')),
      stepsWith('- log: x', '  handlers:', '    - '),
    );
    assert.equal(await taking('query', stepsWith('- http: { qu¦ }')), stepsWith('- http: { query: { $0 } }'));
    assert.equal(await taking('when', stepsWith('- wh¦x: true')), stepsWith('- when: true'));
  });

  it('adds the dash of a new item', async () => {
    assert.equal(await taking('log', stepsWith('¦')), stepsWith('- log: '));
    assert.equal(await taking('log', stepsWith('- wait: 1s', 'lo¦')), stepsWith('- wait: 1s', '- log: '));
  });

  it("keeps a file's line endings and indentation", async () => {
    const text = (last) => `\uFEFFflows:\r\n    a:\r\n        ${last}\r\n`;
    assert.equal(await taking('steps', text('st¦').slice(1)), text('steps:\r\n            - ').slice(1));
  });

  it('writes snippets from the examples, with a stop on each value', async () => {
    assert.equal(
      await taking('split', stepsWith('- sp¦'), true),
      stepsWith('- split:', '    over: ${1:\\${request.body\\}}', '    steps:', '      - log: ${2:Item \\${index\\}}'),
    );
    assert.equal(await taking('sqlite', 'connectors:\n  ¦', true), 'connectors:\n  ${1:name}: { type: sqlite \\}');
    assert.match(
      await taking('http flow', 'flows:\n  ¦', true),
      /^flows:\n {2}\$\{1:name\}:\n {4}trigger:\n {6}http: /,
    );
  });

  it('offers nothing in a comment, a body or plain text', async () => {
    for (const line of ['- log: x # ¦', '# ¦', '- http: { body: { ¦ } }', '- log: Hello ¦', '- log: $${¦']) {
      assert.deepEqual(await labelsAt(stepsWith('- wait: 1', line)), [], line);
    }
  });
});

describe('completion of values', () => {
  it('offers choices, short forms and common values', async () => {
    await assertOffers(stepsWith('- http: { method: ¦ }'), ['GET', 'POST'], ['path']);
    await assertOffers(flowWith('  amount: ¦'), ['number', 'text']);
    await assertOffers(stepsWith('- stop: ¦'), ['success']);
    await assertOffers(stepsWith('- async: ¦'), ['true', 'false']);
    await assertOffers(stepsWith('- handlers:', '    - on: [timeout, ¦]'), ['connection']);
    await assertOffers('connectors:\n  c: { type: ¦ }', ['http', 'sqlite']);
  });

  it('replaces the whole word', async () => {
    const text = (type) => flowWith('response:', `  contentType: ${type}`);
    assert.equal(await taking('application/xml', text('application/j¦son')), text('application/xml'));
    assert.equal(await taking('text/csv', text('"¦"')), text('"text/csv"'));
    assert.equal(await taking('success', stepsWith('- stop:¦')), stepsWith('- stop: success'));
  });

  it('offers only the connectors that suit the field', async () => {
    assert.deepEqual(await labelsAt(project(stepsWith('- http:', '    connector: ¦'))), ['crm']);
    assert.deepEqual(await labelsAt(project(stepsWith('- sql: { connector: ¦'))), ['db']);
  });

  it('offers only the auth that works in that direction', async () => {
    const auth = 'auth:\n  both: { type: bearer, token: x }\n  callers: { type: jwt, key: x }\n';
    assert.deepEqual(await labelsAt(`${auth}connectors:\n  c: { type: http, url: x, auth: ¦ }`), ['both']);
  });

  it('offers queues, flows, param sets and arguments from other files', async () => {
    assert.deepEqual(await labelsAt(project(stepsWith('- publish: { queue: or¦ }'))), ['orders.new']);
    assert.deepEqual(await labelsAt(project(stepsWith('- call: ¦'))), ['b']);
    assert.deepEqual(await labelsAt(project(flowWith('use: [¦]'))), ['paging']);
    assert.deepEqual(await labelsAt(project(stepsWith('- call: { flow: b, with: { note: x, ¦ } }'))), ['total']);
  });

  it('offers the steps that a goto can reach', async () => {
    const steps = ['- { id: first, log: x }', '- steps:', '    - { id: inner, log: x }'];
    assert.deepEqual(await labelsAt(project(stepsWith(...steps, '- goto: ¦'))), ['first', 'b']);
    assert.deepEqual(await labelsAt(stepsWith(...steps, '      ', '    - handlers:', '        - goto: ¦')), [
      'inner',
      'first',
    ]);
  });

  it('offers flows and step ids in a test', async () => {
    const test = (lines) => ({ ...project(flowWith()), 'b.flowtest.yaml': `tests:\n  t:\n    ${lines}` });
    assert.deepEqual(await labelsAt(test('flow: ¦')), ['a', 'b']);
    assert.deepEqual(await labelsAt(test('flow: b\n    mocks:\n      ¦')), ['store']);
  });

  it('opens unasked only where a choice is due', async () => {
    const typed = (triggerCharacter) => ({ triggerKind: 2, triggerCharacter });
    assert.deepEqual(await labelsAt(stepsWith('- stop: ¦'), typed(' ')), ['success']);
    assert.deepEqual(await labelsAt(stepsWith('- when: id == ¦'), typed(' ')), []);
    assert.deepEqual(await labelsAt(stepsWith('- log: x', '  ¦'), typed(' ')), []);
    assert.ok((await labelsAt(stepsWith('- log: ${¦}'), typed('{'))).includes('id'));
  });
});

describe('completion in expressions', () => {
  const charge = '- { id: charge, http: { url: "http://x" } }';

  for (const line of [
    '- log: ${¦}',
    '- log: ${¦',
    '- log: Order ${id} is ${upper(i¦',
    '- log: "It\'s \\"${concat(\\"}\\", ¦)}"',
    '- when: ¦',
    '- when: id == 1 && ¦',
    '- when: ${¦}',
    '- http: { path: "/x/${¦}" }',
    '- http: { path: /x/${¦} }',
    '- sql: |\n          select *\n          where id = ${¦}',
    '- set:\n          x: { y: ["${¦}"] }',
  ]) {
    it(`offers variables and functions in ${JSON.stringify(line)}`, () =>
      assertOffers(
        project(stepsWith(charge, line, '- set: { later: 1 }')),
        ['id', 'charge', 'fee', 'request', 'upper'],
        ['later', 'total'],
      ));
  }

  it('offers only constants and env where a project loads', () =>
    assertOffers('constants:\n  a: 1\nconnectors:\n  c:\n    type: http\n    url: ${¦}', ['a', 'env'], ['request']));

  it('offers the fields of results, built-in variables and objects', async () => {
    const at = (expression) =>
      project(stepsWith(charge, '- set: { order: { lines: [{ sku: a }] } }', `- log: \${${expression}`));
    assert.deepEqual(await labelsAt(at('charge.¦}')), Object.keys(stepKinds.http.result));
    await assertOffers(at('upper(request.me¦'), ['method', 'headers'], ['id2', 'upper']);
    assert.deepEqual(await labelsAt(at('order.lines[0].¦}')), ['sku']);
    assert.deepEqual(await labelsAt(at('map(order.lines, line => line.¦')), ['sku']);
    await assertOffers(at('map(order.lines, line => li¦)}'), ['line']);
    assert.deepEqual(await labelsAt(at('id ? order.¦')), ['lines']);
    assert.deepEqual(await labelsAt(at('env.¦}')), ['TOKEN']);
    assert.deepEqual(await labelsAt(at('cache.¦}')), ['rates']);
    assert.deepEqual(await labelsAt(at('1.¦}')), []);
  });

  it('offers the fields that the flow reads from a body elsewhere', async () => {
    assert.deepEqual(await labelsAt(stepsWith(charge, '- log: ${charge.body.total}', '- log: ${charge.body.¦}')), [
      'total',
    ]);
  });

  it('writes calls, and odd fields in brackets', async () => {
    assert.equal(await taking('upper', stepsWith('- log: ${up¦}')), stepsWith('- log: ${upper($0)}'));
    assert.equal(await taking('upper', stepsWith('- log: ${lo¦wer(id)}')), stepsWith('- log: ${upper(id)}'));
    assert.equal(await taking('a-b', project(stepsWith('- log: ${fee.a¦}'))), stepsWith("- log: ${fee['a-b']}"));
  });

  it('offers between quotes only the texts that a function takes', async () => {
    await assertOffers(stepsWith('- log: ${hash("¦", id)}'), ['sha256'], ['id']);
    assert.deepEqual(await labelsAt(stepsWith('- when: id == "¦"')), []);
  });
});

describe('signature help', () => {
  const activeAt = async (expression) => {
    const help = await (await connectAt(stepsWith(`- when: ${expression}`))).ask('signatureHelp');
    return help && [help.signatures[0].label.split('(')[0], help.activeParameter];
  };

  it('follows the argument being typed in the innermost call', async () => {
    assert.deepEqual(await activeAt('round(¦'), ['round', 0]);
    assert.deepEqual(await activeAt('round(sum([1, 2, ¦]), 2)'), ['sum', 0]);
    assert.deepEqual(await activeAt('replace(upper(id), ",)", ¦'), ['replace', 2]);
    assert.deepEqual(await activeAt('concat(1, 2, 3, ¦)'), ['concat', 0]);
  });

  it('is silent outside a known call', async () => {
    assert.equal(await activeAt('round(1)¦'), null);
    assert.equal(await activeAt('nothing(¦'), null);
  });
});
