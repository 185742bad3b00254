import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import {
  add,
  compareNumbers,
  divide,
  isInteger,
  multiply,
  parseNumber,
  remainder,
  round,
  subtract,
} from '../../../language/values/numbers.ts';
import { numberSpelling, seeded } from './arbitraries.ts';

const scale = 300;

/** The number times 10^scale, worked out with no help from the code under test. */
function scaled(number) {
  const [, whole, fraction = '', exponent = '0'] = /^(-?\d+)(?:\.(\d+))?(?:e(.+))?$/i.exec(String(number));
  return BigInt(whole + fraction) * 10n ** BigInt(scale - fraction.length + Number(exponent));
}

const one = scaled(1);
const size = (big) => (big < 0n ? -big : big);
const number = fc.oneof(numberSpelling.map(parseNumber), fc.maxSafeInteger(), fc.integer({ min: -20, max: 20 }));

describe('numbers', () => {
  it('gives a JavaScript number exactly where that prints as the spelling', () => {
    const short = fc.stringMatching(/^-?(0|[1-9]\d{0,16})(\.\d{1,9})?$/);
    fc.assert(
      fc.property(fc.oneof(numberSpelling, short), (spelling) => {
        assert.equal(String(parseNumber(spelling)), spelling);
        assert.equal(typeof parseNumber(spelling) === 'number', String(Number(spelling)) === spelling);
      }),
      { ...seeded, numRuns: 5000 },
    );
  });

  it('reads decimal notation and keeps a JSON spelling', () => {
    const spellings = {
      '10.50': '10.50',
      '9007199254740993': '9007199254740993',
      '1E+3': '1E+3',
      '-0': '-0',
      '+5': '5',
      '007': '7',
      '-00.50': '-0.50',
      '.5': '0.5',
      '5.': '5',
    };
    for (const [text, spelling] of Object.entries(spellings)) assert.equal(String(parseNumber(text)), spelling);
    for (const text of ['', ' 1', '1\n', '.', '-', '1,000', '0x10', 'NaN', 'Infinity', '1e', 'e5', '１'])
      assert.equal(parseNumber(text), undefined, text);
  });

  it('adds, subtracts, multiplies and compares as BigInt does', () =>
    fc.assert(
      fc.property(number, number, (a, b) => {
        const [x, y] = [scaled(a), scaled(b)];
        assert.equal(scaled(add(a, b)), x + y);
        assert.equal(scaled(subtract(a, b)), x - y);
        assert.equal(scaled(multiply(a, b)) * one, x * y);
        assert.equal(compareNumbers(a, b), x < y ? -1 : Number(x > y));
        assert.equal(isInteger(a), x % one === 0n);
        assert.doesNotMatch(String(add(a, b)), /\.\d*0$|e|^-0$/);
      }),
      seeded,
    ));

  it('divides to 34 digits, with an exact remainder', () =>
    fc.assert(
      fc.property(
        number,
        number.filter((b) => scaled(b) !== 0n),
        (a, b) => {
          const [x, y] = [scaled(a), scaled(b)];
          assert.equal(scaled(remainder(a, b)), x % y);
          assert.ok(size(scaled(divide(a, b)) * y - x * one) * 10n ** 33n <= size(x * one));
        },
      ),
      seeded,
    ));

  it('rounds half away from zero', () =>
    fc.assert(
      fc.property(number, fc.integer({ min: -3, max: 6 }), (a, places) => {
        const step = 10n ** BigInt(scale - places);
        const x = scaled(a);
        const expected = ((size(x) + step / 2n) / step) * step;
        assert.equal(scaled(round(a, places, 'halfAwayFromZero')), x < 0n ? -expected : expected);
      }),
      seeded,
    ));

  it('tells apart numbers that share a double', () => {
    assert.equal(compareNumbers(parseNumber('9007199254740993'), 9007199254740992), 1);
    assert.equal(String(add(Number.MAX_SAFE_INTEGER, 2)), '9007199254740993');
    assert.equal(isInteger(parseNumber('1.00000000000000000001')), false);
  });

  it('compares huge exponents, and refuses to compute with them', () => {
    const [huge, tiny] = [parseNumber('1e999999999'), parseNumber('1e-999999999')];
    assert.equal(compareNumbers(huge, parseNumber('1e999999998')), 1);
    assert.equal(compareNumbers(tiny, 0), 1);
    assert.equal(isInteger(huge), true);
    for (const operand of [huge, tiny, parseNumber('1e99999999999999999999'), parseNumber('1e-99999999999999999999')]) {
      assert.throws(() => add(operand, 1), /at most 1000 digits/);
    }
    assert.equal(isInteger(parseNumber('1e-99999999999999999999')), false);
    assert.throws(() => round(1, -999999999, 'floor'), /at most 1000 digits/);
  });
});
