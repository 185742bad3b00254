import assert from 'node:assert/strict';
import { Decimal } from 'decimal.js';
import * as fc from 'fast-check';
import { add, multiply, subtract } from '../../../language/values/numbers.ts';
import { shortProduct, shortSum } from '../../../language/values/short-decimals.ts';
import { numberSpelled } from '../../../language/values/value.ts';

const Reference = Decimal.clone({ precision: 100 });

describe('short decimals', () => {
  it('take amounts of money', () => {
    assert.equal(shortSum(0.1, 0.2, 1), 0.3);
    assert.equal(shortProduct(numberSpelled('10.50'), 1.19), 12.495);
    assert.ok(Number.isNaN(shortProduct(0.001, 0.0001)));
  });

  it('give the digits that long arithmetic gives, on both sides of their limits', () => {
    const spelling = fc
      .tuple(fc.integer({ min: 1, max: 17 }), fc.integer({ min: 0, max: 8 }))
      .chain(([digits, places]) => {
        const most = 10n ** BigInt(digits);
        return fc
          .bigInt({ min: -most, max: most })
          .map((units) => new Reference(`${units}e-${places}`).toFixed(places));
      });
    return fc.assert(
      fc.property(spelling, spelling, (a, b) => {
        const actual = [add, subtract, multiply].map((operate) => String(operate(numberSpelled(a), numberSpelled(b))));
        assert.deepEqual(
          actual,
          ['add', 'sub', 'mul'].map((name) => Reference[name](a, b).toFixed()),
        );
      }),
      { seed: 1, numRuns: 5000 },
    );
  });
});
