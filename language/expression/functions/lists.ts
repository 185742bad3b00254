import { limits } from '../../limits.ts';
import { identityOf } from '../../values/equality.ts';
import { ValueError } from '../../values/error.ts';
import { asNumber, compareNumbers } from '../../values/numbers.ts';
import { objectOf } from '../../values/objects.ts';
import { isList, type Value, type ValueList } from '../../values/value.ts';
import { keyText, orderOf, truthOf } from '../operators.ts';
import { itemType, listType, namedType, type Type } from '../types.ts';
import { declare, type Callback } from './declaration.ts';

const list = { name: 'list', type: 'list' } as const;
const test = { name: 'test', type: 'function' } as const;
const key = { name: 'key', type: 'function' } as const;
const optionalKey = { ...key, optional: true } as const;

const sameItems = (items: Type) => listType(itemType(items));
const passes = (callback: Callback) => (item: Value, index: number) => truthOf(callback(item, index));

/** Nulls come first, then numbers, then other text, so that the order is the same from any starting order. */
function sorted(items: ValueList, keyOf: Callback | undefined): Value[] {
  const keyed = items.map((item, index) => {
    const by = keyOf ? keyOf(item, index) : item;
    const number = asNumber(by);
    return { item, by, number, rank: by === null ? 0 : number === undefined ? 2 : 1 };
  });
  keyed.sort((a, b) => {
    if (a.number !== undefined && b.number !== undefined) return compareNumbers(a.number, b.number);
    return a.rank === 2 && b.rank === 2 ? orderOf(a.by, b.by) : a.rank - b.rank;
  });
  return keyed.map(({ item }) => item);
}

export const listFunctions = [
  declare({
    name: 'list',
    params: [{ name: 'value', type: 'list' }],
    result: 'list',
    infer: sameItems,
    description:
      'A list as it is, `[]` for null, and a list of one for any other value. Use it on XML elements that may come once or many times.',
    examples: [
      ['list("A1")', '["A1"]'],
      ['list(null)', '[]'],
    ],
    run: ([items]) => items,
  }),
  declare({
    name: 'map',
    params: [list, { name: 'change', type: 'function' }],
    result: 'list',
    infer: (_, changed) => listType(changed),
    description: 'What `change` gives for each item.',
    examples: [
      ['map([1, 2], n => n * 10)', '[10,20]'],
      ['map(["a"], (sku, index) => ({ sku, line: index + 1 }))', '[{"sku":"a","line":1}]'],
    ],
    run: ([items, change]) => items.map((item, index) => change(item, index)),
  }),
  declare({
    name: 'filter',
    params: [list, test],
    result: 'list',
    infer: sameItems,
    description: 'The items that pass the test.',
    examples: [['filter([5, 50, 500], n => n > 10)', '[50,500]']],
    run: ([items, callback]) => items.filter(passes(callback)),
  }),
  declare({
    name: 'find',
    params: [list, test],
    result: 'any',
    infer: itemType,
    description: 'The first item that passes the test, or null.',
    examples: [['find([{ id: 1 }, { id: 2 }], row => row.id == 2)', '{"id":2}']],
    run: ([items, callback]) => items.find(passes(callback)) ?? null,
  }),
  declare({
    name: 'some',
    params: [list, test],
    result: 'boolean',
    description: 'Whether any item passes the test.',
    examples: [['some([1, -1], n => n < 0)', 'true']],
    run: ([items, callback]) => items.some(passes(callback)),
  }),
  declare({
    name: 'every',
    params: [list, test],
    result: 'boolean',
    description: 'Whether all items pass the test. True for an empty list.',
    examples: [['every([1, -1], n => n > 0)', 'false']],
    run: ([items, callback]) => items.every(passes(callback)),
  }),
  declare({
    name: 'sort',
    params: [list, optionalKey],
    result: 'list',
    infer: sameItems,
    description:
      'The items in rising order of themselves or of their `key`: nulls, then numbers and text that spells one, then other text. Equal items keep their order. For falling order, `reverse` it.',
    examples: [
      ['sort(["10", "9", "b", "a"])', '["9","10","a","b"]'],
      ['sort([{ n: 2 }, { n: 1 }], row => row.n)', '[{"n":1},{"n":2}]'],
    ],
    run: ([items, keyOf]) => sorted(items, keyOf),
  }),
  declare({
    name: 'reverse',
    params: [list],
    result: 'list',
    infer: sameItems,
    description: 'The items, last first.',
    examples: [['reverse([1, 2, 3])', '[3,2,1]']],
    run: ([items]) => items.toReversed(),
  }),
  declare({
    name: 'slice',
    params: [list, { name: 'start', type: 'integer' }, { name: 'end', type: 'integer', optional: true }],
    result: 'list',
    infer: sameItems,
    description:
      'The items from `start` up to, but not including, `end`. The first is 0; a negative place counts from the end.',
    examples: [
      ['slice([1, 2, 3], 0, 2)', '[1,2]'],
      ['slice([1, 2, 3], -1)[0]', '3'],
    ],
    run: ([items, start, end]) => items.slice(start, end),
  }),
  declare({
    name: 'chunk',
    params: [list, { name: 'size', type: 'integer' }],
    result: 'list',
    infer: (items) => listType(sameItems(items)),
    description: 'Cuts the list into batches of at most `size` items.',
    examples: [['chunk([1, 2, 3], 2)', '[[1,2],[3]]']],
    run([items, size]) {
      if (size < 1) throw new ValueError('`chunk` takes a size of at least 1.');
      return Array.from({ length: Math.ceil(items.length / size) }, (_, n) => items.slice(n * size, (n + 1) * size));
    },
  }),
  declare({
    name: 'range',
    params: [
      { name: 'start', type: 'integer' },
      { name: 'end', type: 'integer' },
    ],
    result: 'list',
    infer: () => listType(namedType('number')),
    description: 'The whole numbers from `start` up to, but not including, `end`.',
    examples: [['range(1, 4)', '[1,2,3]']],
    run([start, end]) {
      if (end - start > limits.rangeItems.value)
        throw new ValueError(`\`range\` gives at most ${limits.rangeItems.value} items.`);
      return Array.from({ length: end - start }, (_, index) => start + index);
    },
  }),
  declare({
    name: 'distinct',
    params: [list, optionalKey],
    result: 'list',
    infer: sameItems,
    description:
      'Keeps the first of the items that are the same, or have the same `key`. Numbers are compared by value, and text is never the same as a number.',
    examples: [['distinct([1, 2, 1.0, "01", "1"])', '[1,2,"01","1"]']],
    run([items, keyOf]) {
      const seen = new Set<string>();
      return items.filter((item, index) => seen.size < seen.add(identityOf(keyOf ? keyOf(item, index) : item)).size);
    },
  }),
  declare({
    name: 'flatten',
    params: [list],
    result: 'list',
    description: 'Replaces each list inside the list by its items, one level deep.',
    examples: [['flatten([[1, 2], 3, [[4]]])', '[1,2,3,[4]]']],
    run: ([items]) => items.flatMap((item) => (isList(item) ? item : [item])),
  }),
  declare({
    name: 'groupBy',
    params: [list, key],
    result: 'object',
    description:
      'An object with a list of the items for each `key`, in the order that the keys first come. A null key is `""`.',
    examples: [['groupBy([1, 2, 3], n => n % 2 == 0 ? "even" : "odd")', '{"odd":[1,3],"even":[2]}']],
    run: ([items, keyOf]) => objectOf([...Map.groupBy(items, (item, index) => keyText(keyOf(item, index) ?? ''))]),
  }),
];
