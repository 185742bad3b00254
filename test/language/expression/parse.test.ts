import assert from 'node:assert/strict';
import { keywordTypes } from 'acorn';
import * as fc from 'fast-check';
import { parseCondition, parseText } from '../../../language/expression/parse.ts';
import { childrenOf, freeVariables, isKeyword } from '../../../language/expression/syntax.ts';
import { awkwardText, seeded, textOf } from '../values/arbitraries.ts';
import { expressionOf, partsOf } from './evaluate.ts';

const sourceOf = (text) => (part) => (typeof part === 'string' ? part : [text.slice(part.start, part.end)]);

describe('parsing text', () => {
  for (const [text, parts] of [
    ['', []],
    ['a $ {b} }', ['a $ {b} }']],
    ['$${a} ${b}${c.d}!', ['${a} ', ['b'], ['c.d'], '!']],
    ['${ "}" }${{ a: { b } }}', [['"}"'], ['{ a: { b } }']]],
    ['${(a + b)\r\n}// é', [['a + b'], '// é']],
  ]) {
    it(JSON.stringify(text), () => assert.deepEqual(partsOf(text).map(sourceOf(text)), parts));
  }

  for (const [text, marked, message] of [
    ['${a === 1}', 'a === 1', /Write `==`/],
    ['${a = 1}', 'a = 1', /cannot assign/],
    ['${a.trim()}', 'a.trim', /no methods/],
    ['${`a`}', '`a`', /backticks/],
    ['${"Hi " + a}', '"Hi " + a', /never joins text/],
    ['${a and b}', 'and', /Write `&&`/],
    ['${a.@id}', '@', /in brackets/],
    ['${007}', '007', /cannot start with 0/],
    ['${0x10}', '0x10', /decimal digits/],
    ['${/a/}', '/a/', /pattern as text/],
    ['${x => x}', 'x => x', /function's argument/],
    ['${map(a, x => { id: x })}', '{ id: x }', /in parentheses/],
    ['${a /* b */}', '/', /comment/],
    ['${this}', 'this', /not supported/],
    ['${new Date()}', 'new Date()', /now\(\)/],
    ['${"a}', '"', /no closing quote/],
    ['${id +}', '}', /not complete/],
    ['${}', '}', /not complete/],
    ['x ${a', '${a', /no closing `}`/],
  ]) {
    it(`refuses ${text}`, () => {
      const { errors } = parseText(text);
      assert.deepEqual(errors.map(sourceOf(text)), [[marked]]);
      assert.match(errors[0].message, message);
    });
  }

  it('reads on after a fault', () => {
    const { parts, errors } = parseText('${a +} ${b} ${c d}');
    assert.equal(errors.length, 2);
    assert.equal(parts[1].name, 'b');
  });

  it('refuses nesting past the limit', () => {
    for (const source of [
      '('.repeat(50_000),
      `a${'.b'.repeat(50_000)}`,
      `${'1 + '.repeat(300)}1`,
      `${'!'.repeat(50_000)}a`,
    ]) {
      assert.match(parseCondition(source).errors[0].message, /nested more than 250 deep/);
    }
  });

  it('gives a dotted name the tree that the full parser does', () =>
    assert.deepEqual(partsOf('${a.in.c}'), partsOf('${a.in.c }')));

  it('reads back any literal text', () =>
    fc.assert(
      fc.property(awkwardText, (text) => partsOf(text.replaceAll('${', () => '$${')).join('') === text),
      seeded,
    ));

  it('never throws, and keeps every range inside the one around it', () =>
    fc.assert(
      fc.property(
        textOf([...'a1.,()[]{}"\'`+-!?:#@\\/ \n😀', '${', '=>', '==', 'f(', ' in ', 'class'], 7),
        (source) => {
          const text = `\${${source}}`;
          const inside = (outer) => (node) => {
            assert.ok(outer.start <= node.start && node.start <= node.end && node.end <= outer.end);
            if (node.kind) childrenOf(node).forEach(inside(node));
          };
          const { parts, errors } = parseText(text);
          [...parts.filter((part) => part.kind), ...errors].forEach(inside({ start: 0, end: text.length }));
          parseCondition(source).errors.forEach(inside({ start: 0, end: source.length }));
        },
      ),
      { ...seeded, numRuns: 3000 },
    ));
});

describe('parsing a condition', () => {
  it('takes it bare or wrapped', () => {
    for (const text of ['a > 1', ' ${a > 1} ', '(a > 1)\n']) assert.equal(expressionOf(text).operator, '>');
  });

  it('takes only one expression', () => {
    assert.match(parseCondition('${a} > 1').errors[0].message, /Leave out `\$\{`/);
    assert.match(parseCondition('a > ${b}').errors[0].message, /without `\$\{…\}`/);
    for (const text of ['', 'a}', 'a b']) assert.equal(parseCondition(text).errors.length, 1);
  });
});

describe('names', () => {
  it('finds the variables that no lambda binds', () =>
    assert.deepEqual(
      freeVariables(expressionOf('map(x, x => ({ k: x.f, y, [z]: w[i] }))')).map(({ name }) => name),
      ['x', 'y', 'z', 'w', 'i'],
    ));

  it('lets every name but a keyword be a variable', () => {
    for (const name of Object.keys(keywordTypes)) assert.ok(isKeyword(name), name);
    for (const name of ['let', 'await', 'async', 'yield', 'enum', 'package', 'static', 'of'])
      assert.equal(expressionOf(`${name} + 1`).left.name, name);
  });
});
