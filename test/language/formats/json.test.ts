import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { FormatError } from '../../../language/formats/error.ts';
import { parseJson } from '../../../language/formats/json.ts';
import { anyValue, seeded, textOf } from '../values/arbitraries.ts';

const again = (text) => JSON.stringify(parseJson(text));
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

describe('JSON', () => {
  for (const text of [
    '{"id":9007199254740993,"price":10.50}',
    '[-0,1e3,1E400,0.1,0.30000000000000001,100000000000000000000000]',
    '{"b":1,"10":2,"2":3}',
    '{"__proto__":{"admin":true},"constructor":1}',
    String.raw`["\\",1.0,"\"",2.0]`,
  ]) {
    it(`keeps ${text}`, () => assert.equal(again(text), text));
  }

  it('keeps the order of an escaped index', () =>
    assert.equal(again(String.raw`{"b":1,"\u0031" :2}`), '{"b":1,"1":2}'));

  it('does not take __proto__ for a prototype', () => {
    for (const number of ['1', '1.0']) assert.equal(parseJson(`{"__proto__":{"admin":${number}}}`).admin, undefined);
  });

  it('reads a byte order mark and CRLF', () => assert.equal(again('\uFEFF{\r\n\t"é": 1\r\n}\r\n'), '{"é":1}'));

  it('names the line and column of a fault', () => {
    assert.throws(() => parseJson('{\n  "a": 1,\n}'), {
      line: 3,
      column: 1,
      message: /expected a key in double quotes/,
    });
    assert.throws(() => parseJson(''), /expected a value, but found the end/);
    assert.throws(() => parseJson('"a'), /closing quote/);
  });

  it('refuses nesting past the limit', () => {
    assert.equal(again(nested(500)), nested(500));
    for (const depth of [501, 1_000_000]) assert.throws(() => parseJson(nested(depth)), /more than 500 deep/);
  });

  it('reads back whatever it writes', () =>
    fc.assert(
      fc.property(anyValue, fc.constantFrom(0, 2), (value, indent) =>
        assert.equal(again(JSON.stringify(value, null, indent)), JSON.stringify(value)),
      ),
      seeded,
    ));

  it('accepts just what JSON.parse does', () =>
    fc.assert(
      fc.property(textOf([...'[]{},:"\\ 01-.e\n', '"a"', '"1":', 'true', 'nul', '\\u00e9'], 5), (piece) => {
        // `1.0` keeps the text off the native path.
        for (const text of [piece, `[1.0,${piece}]`, `[1.0,"${piece}"]`, `{"n":1.0,${piece}}`]) {
          let expected;
          try {
            expected = JSON.parse(text);
          } catch {
            assert.throws(() => parseJson(text), FormatError);
            continue;
          }
          assert.deepEqual(JSON.parse(again(text)), expected);
        }
      }),
      { ...seeded, numRuns: 1500 },
    ));
});
