import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { parseForm, writeForm } from '../../../language/formats/form.ts';
import { awkwardText, seeded } from '../values/arbitraries.ts';

describe('forms', () => {
  it('reads a repeated name as a list', () =>
    assert.equal(
      JSON.stringify(parseForm('b=a+%C3%A9&1=007&b=&__proto__=x')),
      '{"b":["a é",""],"1":"007","__proto__":"x"}',
    ));

  it('repeats a list and leaves out null', () =>
    assert.equal(writeForm({ a: [1, 2], b: null, c: 'x&y' }), 'a=1&a=2&c=x%26y'));

  it('is written only from an object', () => assert.throws(() => writeForm([1]), /this is a list/));

  it('reads back any text', () =>
    fc.assert(
      fc.property(awkwardText, awkwardText, (name, text) =>
        assert.deepEqual(parseForm(writeForm({ [name]: text })), { [name]: text }),
      ),
      seeded,
    ));
});
