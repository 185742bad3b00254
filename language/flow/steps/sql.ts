import { connector } from '../common.ts';
import { object, required, template, withDefault } from '../shape.ts';
import { stepKind } from './step-kind.ts';

export const sqlStep = stepKind({
  shape: object(
    'Runs an SQL statement. Each `${…}` is a bound parameter.',
    {
      connector: withDefault(connector('sql', 'The database.'), 'db'),
      query: required(template('The statement. A list expands for `in (…)`; `identifier(x)` gives a quoted name.')),
    },
    { shorthand: 'query', example: 'select 1 as one' },
  ),
  result: {
    rows: { type: 'list', description: 'The rows that the statement gave.' },
    count: { type: 'integer', description: 'How many rows it gave or changed.' },
  },
  paramsFrom: 'rows',
  doesIo: true,
});
