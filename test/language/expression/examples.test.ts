import assert from 'node:assert/strict';
import { functions } from '../../../language/expression/functions/registry.ts';
import { typeOf } from '../../../language/values/value.ts';
import { evaluate, expressionOf } from './evaluate.ts';

describe("the functions' examples", () => {
  for (const { name, examples, result } of functions.values()) {
    it(name, () => {
      assert.ok(examples.some(([source]) => source.includes(`${name}(`)));
      for (const [source, expected] of examples) {
        const value = evaluate(source);
        assert.equal(JSON.stringify(value), expected, source);
        if (expressionOf(source).name === name && result !== 'any' && value !== null)
          assert.equal(typeOf(value), result);
      }
    });
  }
});
