import assert from 'node:assert/strict';
import { connectAt, flowWith, stepsWith } from '../support/language-server.ts';

/** `«old→new»` marks what the rename changes, and `«old»` is short for a change to the new name. */
async function assertRenames(newName, marked) {
  const files = Object.entries(typeof marked === 'string' ? { 'a.flow.yaml': marked } : marked);
  const side = (pick) =>
    Object.fromEntries(files.map(([name, text]) => [name, text.replace(/«([^→»]*)(?:→([^»]*))?»/g, pick)]));
  const { client, ask } = await connectAt(side((_, before) => before));
  const wanted = Object.entries(side((_, _before, after) => after ?? newName)).filter(([name]) =>
    Object.fromEntries(files)[name].includes('«'),
  );
  assert.deepEqual(client.textsAfter(await ask('rename', { newName })), Object.fromEntries(wanted));
}

async function assertRefuses(newName, marked, reason) {
  await assert.rejects((await connectAt(marked)).ask('rename', { newName }), reason);
}

describe('rename', () => {
  it('changes a step id in expressions, gotos and tests, and in no other flow', () =>
    assertRenames('pay', {
      'a.flow.yaml': `flows:
  a:
    steps:
      - id: «¦charge»
        http: { url: "http://x/charge" } # charge
      - when: «charge».status == 202
        goto: "«charge»"
      - log: >
          charge gave
          \${«charge».body.charge} and \${map([1], charge => charge)}
      - log: "\\u00e9\\t\${«charge».status}"
  b:
    steps:
      - { id: charge, log: x }
`,
      'a.flowtest.yaml': `tests:
  of a:
    flow: a
    mocks: { «charge»: { status: 200 } }
    expect: { calls: { «charge»: 1 } }
  of b:
    flow: b
    expect: { calls: { charge: 1 } }
`,
    }));

  it('keeps the field of the request that a param reads', async () => {
    const flow = (param) => `flows:\n  a:\n    params:\n      ${param}\n    steps:\n      - log: \${«¦id»}\n`;
    await assertRenames('key', flow('«id»: «text→{ type: text, path: id }» # note'));
    await assertRenames('key', flow('«id»: { from: header«→, path: id» }'));
    await assertRenames('key', flow('«id»:\n        type: text«→\n        path: id»'));
    await assertRenames('key', flow('«id»: { path: order.id }'));
    await assertRenames('key', flow('other: &shared { type: text }\n      «id»: «*shared→{ <<: *shared, path: id }»'));
  });

  it("keeps the field of a step's result that a param reads", () =>
    assertRenames(
      'sum',
      stepsWith('- http: { url: "http://x" }', '  params: { «¦total»: «number→{ type: number, path: total }» }'),
    ));

  it('changes a captured segment with its param and tests', () =>
    assertRenames('key', {
      'a.flow.yaml':
        'flows:\n  a:\n    trigger: { http: { path: "/id/{«id»}" } }\n    params: { «¦id»: text, copy: { from: path, path: «id» } }\n',
      'a.flowtest.yaml':
        'tests:\n  t:\n    flow: a\n    request: { path: { «id»: 1 }, body: { id: 2 } }\n    expect: { variables: { «id»: 1 } }\n',
    }));

  it('changes a captured segment that a shared param reads, unless another flow reads it elsewhere', async () => {
    const text = 'paramSets:\n  s: { «¦id»: text }\nflows:\n  a: { use: s, trigger: { http: { path: "/{«id»}" } } }\n';
    await assertRenames('key', text);
    await assertRefuses('key', `${text.replace(/[«»]/g, '')}  b: { use: s }`, /others from the body/);
  });

  it('changes a step id that `error.step` is compared with', () =>
    assertRenames(
      'pay',
      flowWith(
        'steps: [{ id: «¦one», log: x }]',
        'onError:',
        '  - when: error.step == "«one»" || error.step in ["«one»"] || id == "one"',
      ),
    ));

  it('keeps the key of a shorthand', () =>
    assertRenames(
      'sum',
      stepsWith('- set: { «¦total»: 1 }', '- log: ${{ «total→total:sum» }}', '- log: "${{ «total→total: sum» }}"'),
    ));

  it('follows a param into the flows that pass it on by name', () =>
    assertRenames(
      'sum',
      `flows:
  byName:
    set: { «total»: 1 }
    steps: [{ call: callee }]
  explicit:
    set: { total: 1 }
    steps:
      - call: { flow: callee, with: { «total»: "\${total}" } }
  callee:
    params: { «¦total»: number }
`,
    ));

  it('follows a param set into each flow that uses it', () =>
    assertRenames('n', {
      'millrace.yaml': 'paramSets:\n  paging:\n    «page»: «integer→{ type: integer, path: page }»\n',
      'a.flow.yaml': flowWith('use: paging', 'steps: [{ log: "${«¦page»}" }]'),
      'b.flow.yaml': 'flows:\n  b: { use: paging, set: { x: "${«page»}" } }\n  c: { set: { page: 1 } }\n',
    }));

  it('follows steps that flows share through an anchor', () =>
    assertRenames(
      'n',
      'flows:\n  a:\n    set: { «¦x»: 1 }\n    steps: &all [{ log: "${«x»}" }]\n  b:\n    set: { «x»: 2 }\n    steps: *all\n',
    ));

  it('keeps an item and a parameter to their own scope', async () => {
    const split = (name) => [
      '- split:',
      '    over: ${id}',
      `    as: ${name}`,
      `    collect: \${${name.replace('¦', '')}}`,
    ];
    await assertRenames('sku', stepsWith(...split('«¦line»'), ...split('line')));
    await assertRenames('y', stepsWith('- log: ${map(id, («x», i) => «¦x» + i)} ${map(id, x => x)}'));
  });

  it('changes connectors and constants across files and environments, but not in a nested project', async () => {
    const files = (crm, fee) => ({
      'millrace.yaml': `connectors:\n  ${crm}: { type: http, url: "http://x" }\nconstants: { ${fee}: 1 }\nenvironments:\n  live:\n    connectors: { ${crm}: { url: "http://y" } }\n    constants: { ${fee}: 2 }\n`,
      'in/a.flow.yaml': stepsWith(
        `- http: { connector: ${crm.replace('«', '«¦')}, path: "/\${${fee.replace('«', '«¦')}}" }`,
      ),
      'nested/millrace.yaml': 'connectors:\n  crm: { type: http, url: "http://x" }\nconstants: { fee: 1 }\n',
    });
    await assertRenames('sales', files('«crm»', 'fee'));
    await assertRenames('charge', files('crm', '«fee»'));
  });

  it('changes a queue at both ends, with its dead-letter queue, on its own connector', () =>
    assertRenames(
      'sales.in',
      `connectors:
  other: { type: embedded }
flows:
  a:
    steps:
      - publish: { queue: «¦orders» }
      - publish: { queue: orders, connector: other }
      - publish: { topic: orders }
  b:
    trigger: { queue: { holder: { name: orders, default: "«orders»?durable=true" } } }
  c:
    trigger: { queue: { name: «orders».dlq } }
`,
    ));

  it("keeps a flow's durable subscription", () =>
    assertRenames(
      'audit',
      'flows:\n  «¦a»:\n    trigger: { topic: { name: t«→, subscription: a» } }\n  b:\n    steps: [{ call: «a» }, { goto: «a» }]\n',
    ));

  it('refuses a name that would change what the flow does', async () => {
    const flow = stepsWith('- set: { ¦total: 1 }', '- log: ${map(id, x => total)}');
    for (const name of ['id', 'x', 'request', 'in']) await assertRefuses(name, flow, new RegExp(`\`${name}\``));
    await assertRefuses('two words', flow, /letters, digits/);
    await assertRefuses('null', flow, /YAML would not/);
    await assertRefuses('db', 'connectors:\n  ¦c: { type: sqlite }', /built-in/);
  });

  it('refuses what the project does not declare, and text that it cannot read', async () => {
    await assert.rejects(
      (await connectAt(stepsWith('- log: ${¦request.body}'))).ask('prepareRename'),
      /does not declare/,
    );
    await assert.rejects(
      (await connectAt(stepsWith('- log: ${¦id}', '- set: [id'))).ask('prepareRename'),
      /YAML syntax in a.flow.yaml/,
    );
  });

  it('sends the version of an open file with its edits', async () => {
    const edit = await (await connectAt(stepsWith('- set: { ¦x: 1 }'))).ask('rename', { newName: 'y' });
    assert.equal(edit.documentChanges[0].textDocument.version, 1);
  });
});
