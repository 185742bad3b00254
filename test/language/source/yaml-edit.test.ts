import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { parseYaml } from '../../../language/source/parse-yaml.ts';
import { applyEdits } from '../../../language/source/span.ts';
import { insertItem, moveItem, removeAt, renameKey, setValue } from '../../../language/source/yaml-edit.ts';
import { nodeAt, pathTo } from '../../../language/source/yaml-path.ts';
import { valueOf } from '../../../language/source/yaml-value.ts';
import { toYaml } from '../../../language/source/yaml-write.ts';
import { Exact } from '../../../language/values/value.ts';

const edited = (text, edit, ...rest) => applyEdits(text, edit(parseYaml(text), ...rest));

function read(text) {
  const { root, problems } = parseYaml(text);
  assert.deepEqual(problems, [], text);
  return JSON.parse(JSON.stringify(valueOf(root)));
}

const flow = `# orders.flow.yaml
x-owner: payments
steps:
  # Ask first.
  - id: ask # the slow one
    http: { path: /a, method: GET }
  # - log: old
  - frobnicate: 1
  - log: done
`;

describe('YAML edits', () => {
  it('changes only the bytes of a value', () => {
    assert.equal(edited(flow, setValue, ['steps', 0, 'id'], 'query'), flow.replace('id: ask', 'id: query'));
    assert.equal(edited(flow, setValue, ['steps', 0, 'http', 'path'], '/${id}'), flow.replace('/a', '"/${id}"'));
  });

  it('moves an item with its comments, and leaves the unknown and the commented out', () => {
    const ask = '  # Ask first.\n  - id: ask # the slow one\n    http: { path: /a, method: GET }\n';
    assert.equal(edited(flow, moveItem, ['steps', 0], ['steps'], 3), flow.replace(ask, '') + ask);
    assert.equal(edited(flow, removeAt, ['steps', 1]), flow.replace('  - frobnicate: 1\n', ''));
  });

  const cases = [
    [
      'escapes what a form may hold',
      'a: 1 # why\n',
      [setValue, ['a'], 'a\nb: #c & <d>'],
      'a: |- # why\n  a\n  b: #c & <d>\n',
    ],
    ['quotes text that looks like a number', 'a: 1\n', [setValue, ['a'], '007'], 'a: "007"\n'],
    ['keeps the digits of a number', 'a:\n', [setValue, ['a'], new Exact('10.50')], 'a: 10.50\n'],
    ['keeps the style of quotes', "a: 'x'\n", [setValue, ['a'], 'y'], "a: 'y'\n"],
    ['keeps an anchor', 'a: &x 1\nb: *x\n', [setValue, ['a'], 2], 'a: &x 2\nb: *x\n'],
    ['replaces an alias, not its anchor', 'a: &x 1\nb: *x\n', [setValue, ['b'], 2], 'a: &x 1\nb: 2\n'],
    [
      'overrides a merged key',
      'a: &x { k: 1 }\nb:\n  <<: *x\n',
      [setValue, ['b', 'k'], 2],
      'a: &x { k: 1 }\nb:\n  <<: *x\n  k: 2\n',
    ],
    ['adds the keys that lead to a value', '# new\n', [setValue, ['a', 'b'], 1], '# new\na:\n  b: 1\n'],
    ['adds a key above another', '- b: 1\n', [setValue, [0, 'a'], 0, ['b']], '- a: 0\n  b: 1\n'],
    ['adds a key in braces', 'a: { b: 1 }\n', [setValue, ['a', 'c'], 2], 'a: { b: 1, c: 2 }\n'],
    ['adds braces to a lone pair', '[a: 1]', [setValue, [0, 'b'], 2], '[{ a: 1, b: 2 }]'],
    ['renames a key', 'a: { b: 1 }\n', [renameKey, ['a', 'b'], 'x,y'], 'a: { "x,y": 1 }\n'],
    ['leaves an empty list', 'a: # none\n  - 1\nb: 2\n', [removeAt, ['a', 0]], 'a: [] # none\nb: 2\n'],
    ['removes the blank line above', 'a: 1\n\nb: 2\n\nc: 3\n', [removeAt, ['b']], 'a: 1\n\nc: 3\n'],
    ['opens an empty list', 'a: []\n', [insertItem, ['a'], 0, { log: 'x' }], 'a:\n  - log: x\n'],
    [
      'follows the line ending and indentation',
      'a:\r\n    b:\r\n    - x: 1\r\n',
      [insertItem, ['a', 'b'], 1, { set: { y: 2 } }],
      'a:\r\n    b:\r\n    - x: 1\r\n    - set:\r\n          y: 2\r\n',
    ],
    [
      'moves between lists',
      'a:\n  # one\n  - x: 1\n  - y: 2\n',
      [moveItem, ['a', 0], ['a', 1, 'steps'], 0],
      'a:\n  - y: 2\n    steps:\n      # one\n      - x: 1\n',
    ],
    [
      'keeps the comments of an item that moves into brackets',
      'a:\n  # one\n  - x: 1 # two\nb: [y]\n',
      [moveItem, ['a', 0], ['b'], 1],
      'a: []\nb:\n  - y\n  # one\n  - x: 1 # two\n',
    ],
  ];
  for (const [title, text, edit, expected] of cases) it(title, () => assert.equal(edited(text, ...edit), expected));

  it('refuses what would break the file', () => {
    assert.throws(() => edited('- &x 1\n- *x\n', removeAt, [0]), /No anchor `&x`/);
    assert.throws(() => edited('- &x 1\n- *x\n', moveItem, [0], [], 2), /No anchor `&x`/);
    assert.throws(() => edited('- a: []\n', moveItem, [0], [0, 'a'], 0), /into itself/);
    assert.throws(() => edited('a: 1\nb: 2\n', renameKey, ['a'], 'b'), /already/);
    assert.throws(() => edited('a: 1\n', removeAt, ['b']), /has no `b`/);
  });

  it('finds the path of a node', () => {
    const { root } = parseYaml(flow);
    for (const path of [[], ['steps'], ['steps', 0], ['steps', 0, 'http', 'path']]) {
      assert.deepEqual(pathTo(root, nodeAt(root, path)), path);
    }
  });
});

describe('YAML edits, for any value', () => {
  const pieces = [...'ab0 \n\t:#-,[]{}()\'"\\!*&|>?é😀\r\u0085', '${', ': ', ' #', 'null', '1.0', '---'];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => parts.join(''));
  const key = text.map((name) => (/^\d/.test(name) ? `k${name}` : name));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null)),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
    ),
  }));
  const sample = `# heading
a:
- x: 1 # one
  y:
    - [1, 2]
    - - deep
      - er
    # under

# above
- |
  text
-
- { p: [], q: {}, r }
b: [
    1, # first
    { c: 2 },
    [3] # last
  ]
c: &anchor
  d:
  e: >-
    folded
    text
f:
    - only: one`;
  const file = fc.oneof(
    fc.constantFrom(sample, sample.replaceAll('\n', '\r\n')),
    value.map((inner) => toYaml({ a: [inner, 1], b: inner })),
    value.map((inner) => JSON.stringify({ a: [inner, 1], b: inner }, null, 1).replaceAll('\u0085', 'N')),
  );
  const pathsOf = (node, path = []) =>
    Object.entries(typeof node === 'object' && node ? node : {}).flatMap(([name, child]) => {
      const inner = [...path, Array.isArray(node) ? Number(name) : name];
      return [inner, ...pathsOf(child, inner)];
    });
  const at = (node, path) => path.reduce((inner, step) => inner[step], node);
  const pick = (list, number) => list[number % list.length];
  const options = { seed: 7, numRuns: 400 };

  /** `change` makes the same change to plain data, and gives the edit. */
  function holds(change) {
    const property = fc.property(file, value, fc.nat(), fc.nat(), fc.nat(3), (source, added, one, two, index) => {
      const data = read(source);
      const paths = pathsOf(data);
      const lists = paths.filter((path) => Array.isArray(at(data, path)));
      const path = pick(paths, one);
      const parent = at(data, path.slice(0, -1));
      const result = edited(
        source,
        ...change({ data, path, parent, last: path.at(-1), list: pick(lists, two), added, index }),
      );
      assert.deepEqual(read(result), data, result);
      if (source.includes('\r\n')) assert.doesNotMatch(result, /(?<!\r)\n/);
    });
    return fc.assert(property, options);
  }

  it('writes what reads back the same', () => {
    return fc.assert(
      fc.property(value, (any) => assert.deepEqual(read(toYaml(any)), any)),
      options,
    );
  });

  it('sets', () =>
    holds(({ path, parent, last, added }) => {
      parent[last] = added;
      return [setValue, path, added];
    }));

  it('adds a key', () =>
    holds(({ path, parent, last, added }) => {
      fc.pre(!Array.isArray(parent));
      parent.added = added;
      return [setValue, [...path.slice(0, -1), 'added'], added, added ? [last] : []];
    }));

  it('removes', () =>
    holds(({ path, parent, last }) => {
      if (Array.isArray(parent)) parent.splice(last, 1);
      else delete parent[last];
      return [removeAt, path];
    }));

  it('inserts', () =>
    holds(({ data, list, index, added }) => {
      at(data, list).splice(index, 0, added);
      return [insertItem, list, index, added];
    }));

  it('moves', () =>
    holds(({ data, path, parent, last, list, index }) => {
      fc.pre(Array.isArray(parent) && !path.every((step, depth) => step === list[depth]));
      const target = at(data, list);
      const [item] = parent.splice(last, 1, undefined);
      target.splice(index, 0, item);
      parent.splice(parent.indexOf(undefined), 1);
      return [moveItem, path, list, index];
    }));
});
