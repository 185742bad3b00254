import { fieldOf, objectOf } from '../../values/objects.ts';
import { toText } from '../../values/value.ts';
import { keyText } from '../operators.ts';
import { listType, namedType, objectType, unknownType } from '../types.ts';
import { declare } from './declaration.ts';

const object = { name: 'object', type: 'object' } as const;
const names = { name: 'names', type: 'list' } as const;

export const objectFunctions = [
  declare({
    name: 'keys',
    params: [object],
    result: 'list',
    infer: () => listType(namedType('text')),
    description: 'The names of the fields, in order.',
    examples: [['keys({ b: 1, a: 2 })', '["b","a"]']],
    run: ([fields]) => Object.keys(fields),
  }),
  declare({
    name: 'values',
    params: [object],
    result: 'list',
    description: 'The values of the fields, in order.',
    examples: [['values({ b: 1, a: 2 })', '[1,2]']],
    run: ([fields]) => Object.values(fields),
  }),
  declare({
    name: 'entries',
    params: [object],
    result: 'list',
    infer: () => listType(objectType({ key: namedType('text'), value: unknownType })),
    description: 'A `{ key, value }` for each field, in order.',
    examples: [['entries({ ZAR: 18.20 })', '[{"key":"ZAR","value":18.20}]']],
    run: ([fields]) => Object.entries(fields).map(([name, value]) => ({ key: name, value })),
  }),
  declare({
    name: 'toObject',
    params: [
      { name: 'list', type: 'list' },
      { name: 'key', type: 'function' },
      { name: 'value', type: 'function', optional: true },
    ],
    result: 'object',
    description:
      'A look-up table: each item, or its `value`, under its `key`. Of two with the same key, the last counts.',
    examples: [['toObject([{ code: "ZAR", rate: 18.20 }], row => row.code, row => row.rate)', '{"ZAR":18.20}']],
    run: ([items, keyOf, valueOf]) =>
      objectOf(items.map((item, index) => [keyText(keyOf(item, index)), valueOf ? valueOf(item, index) : item])),
  }),
  declare({
    name: 'merge',
    params: [{ name: 'objects', type: 'object', repeats: true }],
    result: 'object',
    description: 'One object with the fields of all. A later field replaces an earlier one whole.',
    examples: [['merge({ id: 1, state: "new" }, { state: "paid" })', '{"id":1,"state":"paid"}']],
    run: (objects) => objectOf(objects.flatMap((fields) => Object.entries(fields))),
  }),
  declare({
    name: 'pick',
    params: [object, names],
    result: 'object',
    description: 'Only the named fields. Those that are missing or null are left out.',
    examples: [['pick({ id: 1, pin: "0000" }, ["id", "name"])', '{"id":1}']],
    run: ([fields, wanted]) =>
      objectOf(
        wanted
          .map(toText)
          .map((name) => [name, fieldOf(fields, name)] as const)
          .filter(([, value]) => value !== null),
      ),
  }),
  declare({
    name: 'omit',
    params: [object, names],
    result: 'object',
    description: 'All but the named fields.',
    examples: [['omit({ id: 1, pin: "0000" }, ["pin"])', '{"id":1}']],
    run([fields, unwanted]) {
      // Headers answer to any letter case, and are stored in lower case.
      const dropped = new Set(
        unwanted
          .map(toText)
          .map((name) => (fieldOf(fields, name) === null || Object.hasOwn(fields, name) ? name : name.toLowerCase())),
      );
      return objectOf(Object.entries(fields).filter(([name]) => !dropped.has(name)));
    },
  }),
];
