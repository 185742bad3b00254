import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { objectOf } from '../../../language/values/objects.ts';
import { compilePath, pathError } from '../../../language/values/path.ts';
import { anyValue, awkwardText, seeded, textOf } from './arbitraries.ts';

describe("a param's path", () => {
  const report = [{ line: { code: 'a' } }, {}, { line: { code: 'b' } }];
  for (const [path, root, expected] of [
    ['a.b', { a: { b: 1 } }, 1],
    ['a.b.c', { a: 1 }, null],
    ['constructor', {}, null],
    ['x-request id', { 'x-request id': 1 }, 1],
    ['a[1]', { a: [1, 2] }, 2],
    ['a[0]', { a: 'lone' }, 'lone'],
    ['report[].line.code', { report }, ['a', null, 'b']],
    ['report[].line.code', { report: report[0] }, ['a']],
    ['report[].line.code', {}, []],
    ['a[].b[]', { a: [{ b: [1, 2] }, {}, { b: 3 }] }, [1, 2, 3]],
    ['[]', [[1], 2], [[1], 2]],
    ['[].id', [{ id: 1 }], [1]],
    ['a.@id', { a: { '@id': '7' } }, '7'],
    ['a[].#text', { a: [{ '@id': '7', '#text': 'x' }, 'y'] }, ['x', 'y']],
    [`a["b.c"].'d.e'`, { a: { 'b.c': { 'd.e': 1 } } }, 1],
  ]) {
    it(`${path} in ${JSON.stringify(root)}`, () => assert.deepEqual(compilePath(path)(root), expected));
  }

  it('says where a path is wrong', () => {
    for (const path of ['', '.a', 'a.', 'a..b', 'a[', 'a[-1]', 'a[*]', 'a[0]b', 'a["b]'])
      assert.ok(pathError(path), path);
    assert.match(pathError('ab[x]'), /character 3/);
  });

  it('reaches any key in quotes', () =>
    fc.assert(
      fc.property(
        awkwardText,
        (key) => compilePath(`["${key.replace(/["\\]/g, '\\$&')}"]`)(objectOf([[key, 1]])) === 1,
      ),
      seeded,
    ));

  it('is either refused or reads any value', () =>
    fc.assert(
      fc.property(
        textOf([...`a0."'[]\\`, '[]', '[0]', '#text'], 5),
        anyValue,
        (path, value) => pathError(path) !== undefined || compilePath(path)(value) !== undefined,
      ),
      seeded,
    ));
});
