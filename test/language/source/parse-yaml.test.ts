import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { dump } from 'js-yaml';
import { limits } from '../../../language/limits.ts';
import { Lines } from '../../../language/source/lines.ts';
import { parseYaml } from '../../../language/source/parse-yaml.ts';
import { offsetInScalar, spanInScalar } from '../../../language/source/scalar-offsets.ts';
import { applyEdits } from '../../../language/source/span.ts';
import { nodeAt } from '../../../language/source/yaml-path.ts';
import { valueOf } from '../../../language/source/yaml-value.ts';

const json = (text) => JSON.stringify(valueOf(parseYaml(text).root));
const faults = (text) => parseYaml(text).problems.map(({ code, start, end }) => `${code} ${text.slice(start, end)}`);

describe('reading YAML', () => {
  it('keeps the digits of numbers', () => {
    const text = '[9007199254740993, 10.50, 1e999, +1, .5, 1., 0x1F, 0o17, -0, .inf, .nan, 1_000]';
    assert.equal(json(text), '[9007199254740993,10.50,1e999,1,0.5,1,31,15,-0,".inf",".nan","1_000"]');
    assert.equal(json('[007, -01.5]'), '["007","-01.5"]');
    assert.deepEqual(faults('{ 007: [007, "007", 0, 0.5] }'), ['leading-zero 007']);
  });

  it('follows the core schema', () => {
    assert.equal(
      json('{ on: yes, 2: ~, 1.0: True, d: 2024-03-15, e: }'),
      '{"on":"yes","2":null,"1.0":true,"d":"2024-03-15","e":null}',
    );
    assert.equal(parseYaml('# nothing\n').root, undefined);
  });

  it('merges, with own keys first in rank', () => {
    assert.equal(
      json('- &a { x: 1, y: 1 }\n- &b { y: 2, z: 2 }\n- { <<: [*a, *b], x: 3 }').split('},')[2],
      '{"y":1,"z":2,"x":3}]',
    );
  });

  it('gives collections their whole range', () => {
    const text = 'a: { b: [1, [] , ] } # }\nc:\n  - |  # head\n    text\n\n  -\n# end\n';
    const source = (...path) =>
      text.slice(nodeAt(parseYaml(text).root, path).start, nodeAt(parseYaml(text).root, path).end);
    assert.deepEqual(
      [source('a'), source('a', 'b'), source('c', 0), source('c')],
      ['{ b: [1, [] , ] }', '[1, [] , ]', '|  # head\n    text', '- |  # head\n    text\n\n  -'],
    );
  });

  const misread = [
    ['a: { b: ', '${id}', ', c: 1 }'],
    ['a: [', '${f(x, "}")}', ']'],
    ['a: {\n  b: ', 'x ${id}', ',\n  }'],
    ['a: ', '${x ? 1 : 2}', ' # note'],
    ['- ', '${x ? 1 : 2}', ''],
    ['a: { path: ', '/o/{id}', ' }'],
    ['a: { when: ', 'contains(a, b)', ' }'],
    ['cron: ', '*/15 * * * *', ''],
    ['cron: ', '* * * * *', ''],
    ['when: ', '! ok', ''],
    ['when: ', '!(a && b)', ''],
    ['when: ', '"a" == b', ''],
    ['path: ', '{id}/lines', ''],
    ['log: ', 'Failed: ${id}', ''],
    ['log: ', '${concat(a, " #")}', ''],
    ['log: ', 'Order #${id}', ''],
  ];
  for (const [before, value, after] of misread) {
    it(`finds and quotes ${value}`, () => {
      const text = `${before}${value}${after}\n`;
      assert.deepEqual(faults(text), [`unquoted-expression ${value}`]);
      const repaired = applyEdits(text, parseYaml(text).problems[0].fixes()[0].edits);
      assert.deepEqual(faults(repaired), []);
      assert.equal(json(text), json(repaired));
      assert.ok(json(text).includes(JSON.stringify(value)));
    });
  }

  const broken = [
    ['a tag', 'a: !!str 1\nz: 1', '!!str'],
    ['a second document', 'z: 1\n---\nb: 1', '---'],
    ['an unknown alias', 'a: *b\nz: 1', '*b'],
    ['an alias inside its anchor', 'a: &a [*a]\nz: 1', '*a'],
    ['a merge of text', '<<: text\nz: 1', 'text'],
    ['a tab', 'a:\n\tb: 1\nz: 1', '\t'],
    ['a bare word', 'a: 1\nword\nz: 1', 'word'],
    ['a bare word with lines under it', 'a: 1\nword\n  b: [\nz: 1', 'word'],
    ['a missing space', 'a: 1\nb:2\nz: 1', 'b:2'],
    ['an unclosed list', 'a: [\nz: 1', '['],
    ['an unclosed quote', 'a: "b\nz: 1\ny: "c"', '"'],
    ['an unclosed expression in braces', 'a: { b: ${c\nz: 1', '{'],
    ['a line too far in', 'a: 1\n  b: 2\nz: 1', 'b'],
    ['a line between two levels', 'a:\n    b: 1\n  c: 2\nz: 1', 'c'],
    ['a missing comma', 'a: { b: "1" c: 2 }\nz: 1', 'c'],
    ['a Windows path in double quotes', 'a: "C:\\data"\nz: 1', '\\data"'],
  ];
  for (const [title, text, token] of broken) {
    it(`reports ${title} once, and reads on`, () => {
      assert.deepEqual(faults(text), [`yaml-syntax ${token}`]);
      assert.equal(valueOf(parseYaml(text).root).z, 1);
    });
  }

  it('takes a block of text, and a value of several lines, for what they are in a file with a mistake', () => {
    const text = 'a: |\n  b: { ${c ? 1 : 2}\nd: one\n  two\ne: "x\n  y: z"\nf: ! g\n';
    assert.deepEqual(faults(text), ['unquoted-expression ! g']);
  });

  it('reports what pasting leaves behind once, with a fix for the whole file', () => {
    const clean = 'a:\n  b:\n    - 1\n  c: 2\n';
    const pasted = [
      [`\`\`\`yaml\n${clean}\`\`\`\n`, /code fence/],
      [clean.replaceAll(' ', '\u00a0'), /no-break space/],
      [clean.replaceAll('  ', '\t'), /tabs/],
    ];
    for (const [text, message] of pasted) {
      const { problems } = parseYaml(text);
      assert.equal(problems.length, 1);
      assert.match(problems[0].message, message);
      assert.equal(json(text), json(clean));
      assert.equal(applyEdits(text, problems[0].fixes()[0].edits).trim(), clean.trim());
    }
  });

  it('finds any number of unquoted expressions', () => {
    assert.equal(faults('- { a: ${b} }\n'.repeat(500)).length, 500);
  });

  it('refuses a file past a limit', () => {
    const bomb = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`).join('\n');
    const chain = Array.from({ length: 300 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}]`).join('\n');
    const refusals = [
      [`a0: &a0 x\n${bomb}`, /Aliases repeat/],
      [`a0: &a0 x\n${chain}`, /nested/],
      ['['.repeat(100_000), /nested/],
      ['a'.repeat(limits.yamlSize.value + 1), /characters/],
    ];
    for (const [text, message] of refusals) {
      const { root, problems } = parseYaml(text);
      assert.equal(root, undefined);
      assert.match(problems[0].message, message);
    }
  });

  it('reads what another writer wrote, and raises nothing', () => {
    const value = fc.jsonValue({ maxDepth: 3 }).map((any) => JSON.parse(JSON.stringify({ any })));
    const property = fc.property(value, fc.integer({ min: -1, max: 2 }), (data, flowLevel) => {
      const text = dump(data, { flowLevel, lineWidth: 20 });
      assert.deepEqual(faults(text), []);
      assert.deepEqual(JSON.parse(json(text)), data);
    });
    return fc.assert(property, { seed: 3, numRuns: 300 });
  });

  it('never throws, and keeps its ranges inside the text', () => {
    const piece = fc.constantFrom(
      ...'a\n :-,#"\'{}[]!*&|?\\\t\r',
      '\n  ',
      'k: ',
      '- ',
      '${',
      '&a ',
      '*a',
      '<<: ',
      '---',
    );
    const property = fc.property(fc.array(piece, { maxLength: 25, size: 'max' }), (pieces) => {
      const text = pieces.join('');
      const { root, problems } = parseYaml(text);
      assert.ok(
        [...problems, ...(root ? [root] : [])].every(
          ({ start, end }) => start >= 0 && start <= end && end <= text.length,
        ),
      );
    });
    return fc.assert(property, { seed: 3, numRuns: 2000 });
  });
});

describe('offsets', () => {
  const scalars = [
    'one\n   two ${x}',
    "'it''s\n\n  ${x}'",
    '"\\u00e9\\U0001F600\\n \\\n  \\ ${x}"',
    '|\n  one\n\n    ${x}\n',
    '>- # x\n  one\n  two\n\n  ${x} three',
  ];
  for (const source of scalars) {
    it(`map to and from ${JSON.stringify(source)}`, () => {
      for (const text of [`a: ${source}`, `a: ${source}`.replaceAll('\n', '\r\n')]) {
        const node = nodeAt(parseYaml(text).root, ['a']);
        const [inner, outer] = [node.value.indexOf('${x}'), text.indexOf('${x}')];
        assert.deepEqual(spanInScalar(text, node, { start: inner, end: inner + 4 }), { start: outer, end: outer + 4 });
        assert.equal(offsetInScalar(text, node, outer + 2), inner + 2);
      }
    });
  }

  it('turn into lines and columns, and back', () => {
    const lines = new Lines('a\r\n😀b\n');
    assert.deepEqual(
      [0, 5, 7].map((offset) => lines.positionAt(offset)),
      [
        { line: 0, column: 0 },
        { line: 1, column: 2 },
        { line: 2, column: 0 },
      ],
    );
    assert.deepEqual(
      [
        [1, 2],
        [0, 9],
        [9, 0],
      ].map(([line, column]) => lines.offsetAt({ line, column })),
      [5, 1, 7],
    );
  });
});
