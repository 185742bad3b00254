import * as fc from 'fast-check';
import { objectOf } from '../../../language/values/objects.ts';
import { numberSpelled } from '../../../language/values/value.ts';

export const seeded = { seed: 20270102, numRuns: 300 };

/** Text made of the given pieces, which meet far more often than in random characters. */
export const textOf = (pieces, maxLength = 12) =>
  fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: 'max' });

export const awkwardText = textOf([...`ab1 ,;"'\\<>&=+-@%#]{}$:\t\r\né😀`, ']]>', '${', '&amp;']);

export const numberSpelling = fc.stringMatching(/^-?(0|[1-9][0-9]{0,22})(\.[0-9]{1,20})?([eE][+-]?[0-9]{1,2})?$/);

const key = fc.oneof(awkwardText, fc.constantFrom('0', '1', '10', '__proto__', 'constructor', 'toJSON'));

export const anyValue = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(fc.constant(null), fc.boolean(), fc.integer(), numberSpelling.map(numberSpelled), awkwardText),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.array(fc.tuple(key, tie('value')), { maxLength: 4 }).map(objectOf),
  ),
})).value;
