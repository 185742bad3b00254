import { ValueError } from '../../values/error.ts';
import { declare } from './declaration.ts';

export const rawInSql =
  '`raw` cannot be used in SQL, where every value is bound. For a table or column, write `identifier(name)`.';

export const escapingFunctions = [
  declare({
    name: 'raw',
    params: [{ name: 'value', type: 'any' }],
    result: 'any',
    infer: (value) => value,
    description:
      'Puts the value into a path or a text body without escaping it. It must be the whole `${…}`, or a branch of `? :` or `??`. Use it only for text that you trust. SQL refuses it.',
    examples: [['raw("<b>paid</b>")', '"<b>paid</b>"']],
    run: ([value]) => value,
  }),
  declare({
    name: 'identifier',
    params: [{ name: 'name', type: 'text' }],
    result: 'text',
    description: 'In `sql`, gives the quoted name of a table or column in place of a bound value.',
    examples: [['identifier("orders")', '"orders"']],
    run([name]) {
      if (name === '' || name.includes('\0'))
        throw new ValueError('An SQL name cannot be empty or hold a NUL character.');
      return name;
    },
  }),
];
