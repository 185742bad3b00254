import { describe, ValueError } from '../../values/error.ts';
import { add, asNumber, compareNumbers, round, subtract, withPlaces } from '../../values/numbers.ts';
import { asList } from '../../values/objects.ts';
import { Bytes, toText, typeOf, type Numeric, type Value, type ValueList } from '../../values/value.ts';
import { numberFor, orderOf } from '../operators.ts';
import { isIsoDate } from '../../values/iso-date.ts';
import { declare } from './declaration.ts';

const number = { name: 'number', type: 'number' } as const;
const places = { name: 'places', type: 'integer', optional: true } as const;
const candidates = [{ name: 'values', type: 'any', repeats: true }] as const;

function extreme(name: string, values: ValueList, sign: 1 | -1): Value {
  let best: Value = null;
  for (const value of values.flatMap(asList)) {
    if (value === null) continue;
    const candidate = typeof value === 'string' && isIsoDate(value) ? value : numberFor(name, value);
    if (best === null || orderOf(candidate, best) * sign > 0) best = candidate;
  }
  return best;
}

export const numberFunctions = [
  declare({
    name: 'number',
    params: [{ name: 'value', type: 'any', keepsNull: true }],
    result: 'number',
    description:
      'The number that a text spells. White space around it and leading zeros are dropped. Any other text is an error.',
    examples: [['number("0010.50")', '10.50']],
    run([value]) {
      const spelled = asNumber(typeof value === 'string' ? value.trim() : value);
      if (spelled === undefined)
        throw new ValueError(`\`number\` takes text that spells a number, but got ${describe(value)}.`);
      return spelled;
    },
  }),
  declare({
    name: 'text',
    params: [{ name: 'value', type: 'any' }],
    result: 'text',
    description: 'The value as text: null is empty, a list or object is JSON, and bytes are read as UTF-8.',
    examples: [
      ['text(10.50)', '"10.50"'],
      ['text(null)', '""'],
    ],
    run: ([value]) => (value instanceof Bytes ? value.data.toString() : toText(value)),
  }),
  declare({
    name: 'typeOf',
    params: [{ name: 'value', type: 'any' }],
    result: 'text',
    description: 'One of `null`, `boolean`, `number`, `text`, `bytes`, `list` and `object`.',
    examples: [['typeOf("007")', '"text"']],
    run: ([value]) => typeOf(value),
  }),
  declare({
    name: 'round',
    params: [number, places],
    result: 'number',
    description:
      'Rounds half away from zero, to `places` decimal places (0 by default). To keep trailing zeros, use `fixed`.',
    examples: [
      ['round(2.675, 2)', '2.68'],
      ['round(-2.5)', '-3'],
      ['round(1250, -2)', '1300'],
    ],
    run: ([value, count = 0]) => round(value, count, 'halfAwayFromZero'),
  }),
  declare({
    name: 'fixed',
    params: [number, { name: 'places', type: 'integer' }],
    result: 'number',
    description:
      'Rounds as `round` does, and spells the number with exactly that many decimal places, in JSON and in text.',
    examples: [
      ['fixed(10.5, 2)', '10.50'],
      ['text(fixed(3, 2))', '"3.00"'],
    ],
    run: ([value, count]) => withPlaces(value, count),
  }),
  declare({
    name: 'floor',
    params: [number, places],
    result: 'number',
    description: 'Rounds down, to `places` decimal places (0 by default).',
    examples: [
      ['floor(-1.2)', '-2'],
      ['floor(3.339, 2)', '3.33'],
    ],
    run: ([value, count = 0]) => round(value, count, 'floor'),
  }),
  declare({
    name: 'ceil',
    params: [number, places],
    result: 'number',
    description: 'Rounds up, to `places` decimal places (0 by default).',
    examples: [['ceil(1.2)', '2']],
    run: ([value, count = 0]) => round(value, count, 'ceil'),
  }),
  declare({
    name: 'abs',
    params: [number],
    result: 'number',
    description: 'The number without its sign.',
    examples: [['abs(-7.25)', '7.25']],
    run: ([value]) => (compareNumbers(value, 0) < 0 ? subtract(0, value) : add(0, value)),
  }),
  declare({
    name: 'min',
    params: candidates,
    result: 'any',
    description:
      'The least of the numbers, given one by one or as a list. Dates in one time zone work too. Nulls are skipped, and with nothing left it is null.',
    examples: [
      ['min(3, 1.50, 2)', '1.50'],
      ['min([])', 'null'],
    ],
    run: (values) => extreme('min', values, -1),
  }),
  declare({
    name: 'max',
    params: candidates,
    result: 'any',
    description: 'The greatest of the numbers or dates, as `min` gives the least.',
    examples: [
      ['max(["9", "10"])', '10'],
      ['max("2027-01-31", "2027-02-01")', '"2027-02-01"'],
    ],
    run: (values) => extreme('max', values, 1),
  }),
  declare({
    name: 'sum',
    params: [
      { name: 'list', type: 'list' },
      { name: 'amount', type: 'function', optional: true },
    ],
    result: 'number',
    description:
      'The exact total of the items, or of what `amount` gives for each. An empty list gives 0. A null item is an error, as in `+`.',
    examples: [
      ['sum([0.1, 0.2])', '0.3'],
      ['sum([{ price: 2.50, count: 3 }], line => line.price * line.count)', '7.5'],
    ],
    run: ([items, amount]) =>
      items.reduce<Numeric>(
        (total, item, index) => add(total, numberFor('sum', amount ? amount(item, index) : item)),
        0,
      ),
  }),
];
