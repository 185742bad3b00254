import assert from 'node:assert/strict';
import { mappingAt } from '../../../language/graph/edit/mapping.ts';
import { nodeAt } from '../../../language/source/yaml-path.ts';
import { diagramOf, edited, file } from '../../support/graphs.ts';

const text = `flows:
  pay:
    x-owner: payments
    params:
      amount: number
    steps:
      # Above the step.
      - id: charge
        http:
          url: https://example.com/a # at the end
      # - log: commented out
      - frobnicate: { level: 3 }
      - log: Done
      - split:
          over: \${amount}
          steps:
            - wait: 1s
            - wait: 2s
    response:
      body:
        ok: true
  other: {}
`;
const steps = ['flows', 'pay', 'steps'];
const set = (path, typed, from = text) => edited(from, { kind: 'set', path, text: typed });
const problemsIn = (source) => {
  const { parsed } = diagramOf(source);
  return [...parsed.document.problems, ...parsed.problems].map(({ message }) => message);
};

describe('editing in the diagram', () => {
  it('changes only the bytes of the value, among comments', async () => {
    assert.equal(await set([...steps, 0, 'http', 'url'], 'https://example.com/b'), text.replace('.com/a', '.com/b'));
  });

  it("keeps a user's own key and an unknown step when another step moves", async () => {
    const moved = await edited(text, { kind: 'move', path: [...steps, 2], list: steps, index: 0 });
    assert.equal(moved, text.replace('      - log: Done\n', '').replace('      # Above', '      - log: Done\n$&'));
  });

  it('escapes what is typed, so that it reads back the same', async () => {
    for (const typed of ['a\nb: #c & <d>', '007', 'true', ' "x" ', '- a', '${x ? 1 : 2}']) {
      const { root } = diagramOf(await set([...steps, 2, 'log', 'message'], typed)).parsed.document;
      assert.equal(nodeAt(root, [...steps, 2, 'log']).value, typed);
    }
  });

  it('changes no digit of a value', async () => {
    const path = ['flows', 'pay', 'response', 'body', 'ok'];
    const cases = { '10.50': '10.50', '9007199254740993': '9007199254740993', '007': '"007"', '0x10': '"0x10"' };
    for (const [typed, written] of Object.entries(cases))
      assert.equal(await set(path, typed), text.replace('true', written));
  });

  it("inserts with the file's line ending and indentation", async () => {
    const wide = 'flows:\r\n    f:\r\n        steps:\r\n            - log: a\r\n';
    const after = await edited(wide, { kind: 'insert', path: ['flows', 'f', 'steps'], index: 1, item: 'publish' });
    assert.equal(after, `${wide}            - publish:\r\n                  queue: orders.new\r\n`);
  });

  it('writes a short form out when it gains a field, and takes out a field that is emptied', async () => {
    const long = await set([...steps, 2, 'log', 'level'], 'warn');
    assert.equal(long, text.replace('log: Done', 'log:\n          message: Done\n          level: warn'));
    assert.equal(await set([...steps, 2, 'log', 'level'], '', long), long.replace('          level: warn\n', ''));
  });

  it('replaces a field that excludes the new one', async () => {
    assert.equal(
      await set([...steps, 0, 'http', 'path'], '/a'),
      text.replace('url: https://example.com/a', 'path: /a'),
    );
  });

  it('writes a well-formed thing for each entry of the palette', async () => {
    const base = 'flows:\n  f:\n    steps:\n      - choose:\n          - steps: []\n';
    const own = ['flows', 'f', 'steps'];
    for (const path of [own, [...own, 0, 'handlers'], [...own, 0, 'choose']]) {
      for (const { name: item } of diagramOf(base).diagram.palette(path)) {
        assert.deepEqual(problemsIn(await edited(base, { kind: 'insert', path, index: 1, item })), [], item);
      }
    }
    for (const { name: item } of diagramOf(base, 'project').diagram.palette()) {
      assert.deepEqual(problemsIn(await edited(base, { kind: 'create', item }, 'project')), [], item);
    }
  });

  it('makes a form from the declarations', () => {
    const { fields, lists, body } = diagramOf(text).diagram.form({ file, path: [...steps, 0] });
    const written = fields.filter(({ isWritten }) => isWritten).map(({ name, input }) => [name, input.text]);
    assert.deepEqual(written, [
      ['url', 'https://example.com/a'],
      ['id', 'charge'],
    ]);
    assert.ok(fields.find(({ name }) => name === 'method').input.suggestions.includes('POST'));
    assert.deepEqual(fields.find(({ name }) => name === 'async').input.options, ['true', 'false']);
    assert.ok(!fields.some(({ name }) => ['sql', 'ttl', 'handlers'].includes(name)));
    assert.deepEqual([lists.map(({ label }) => label), body], [['Handler'], [...steps, 0, 'http', 'body']]);
  });

  it('links only to what a jump can reach, and names a target that has no id', async () => {
    const { diagram } = diagramOf(text);
    const targetsOf = (node) => diagram.linkTargets(diagram.graph({}), { node }).map((end) => end.node);
    assert.deepEqual(targetsOf('pay/steps/charge'), ['pay/steps/~', 'pay/steps/~log', 'pay/steps/~split', 'other']);
    assert.deepEqual(targetsOf('pay/steps/~split/steps/~wait'), ['pay/steps/~split/steps/~wait#1']);
    const linked = await edited(text, {
      kind: 'link',
      from: { node: 'pay/steps/charge' },
      to: { node: 'pay/steps/~log' },
    });
    const expected = text
      .replace('# at the end\n', '$&        handlers:\n          - goto: logStep\n')
      .replace('- log: Done', '- id: logStep\n        log: Done');
    assert.equal(linked, expected);
  });
});

describe('the mapping panel', () => {
  const body = ['flows', 'pay', 'response', 'body'];
  const mappingOf = (source, samples) => {
    const { project, parsed } = diagramOf(source);
    return mappingAt(project, parsed, body, samples);
  };

  it("adds a sample's fields, none of its values, and keeps those that are there", async () => {
    const after = await edited(text, {
      kind: 'adopt',
      path: body,
      sample: '{"ok": 1, "card": {"pan": "4111"}, "n": 2}',
    });
    assert.equal(after, text.replace('ok: true\n', '$&        card:\n          pan: null\n        n: null\n'));
    await assert.rejects(edited(text, { kind: 'adopt', path: body, sample: '{"ok": ' }), /JSON/);
  });

  it('previews with exact numbers, and leaves as written what has no sample', async () => {
    const source = text.replace('ok: true', 'sum: ${amount + 0.2}\n        status: ${charge.status}');
    const { preview, sources } = mappingOf(source, { 'request.body': '{"amount": 0.1}' });
    assert.deepEqual(JSON.parse(preview), { sum: 0.3, status: '${charge.status}' });
    assert.ok(sources.some(({ name }) => name === 'charge'));
  });

  it('offers the fields of an XML sample, and says what is wrong with a bad one', () => {
    const { sources, problems } = mappingOf(text, { 'request.body': '<a b-c="1"/>', 'charge.body': '{' });
    assert.match(JSON.stringify(sources), /request\.body\.a\[\\"@b-c\\"\]/);
    assert.deepEqual(Object.keys(problems), ['charge.body']);
  });
});
