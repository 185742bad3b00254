import type { Entry } from './model.ts';
import {
  boolean,
  choice,
  integer,
  list,
  literal,
  map,
  number,
  object,
  text,
  value,
  withDefault,
  type Read,
} from './shape.ts';

const paramTypes = ['text', 'integer', 'number', 'boolean', 'date', 'list', 'object', 'any'] as const;

export const param = object(
  'A value that is read, converted and checked.',
  {
    type: withDefault(choice('The value is converted to this type when nothing is lost.', paramTypes), 'any'),
    from: choice('Where the value is read. Default: the body, or the HTTP path if it captures this name.', [
      'body',
      'query',
      'header',
      'path',
    ]),
    path: text('Where the value is, such as `order.id` or `report[].line.code`. Default: the name.', {
      verbatim: true,
    }),
    default: value('The value when none is given.'),
    optional: boolean('Whether it may be missing. It is then null.'),
    min: number('The least number allowed.'),
    max: number('The greatest number allowed.'),
    minLength: integer('The least length of text or a list.'),
    maxLength: integer('The greatest length of text or a list.'),
    pattern: text('A regular expression that text must match.', { verbatim: true }),
    oneOf: list('The values allowed.', literal('A value.')),
    secret: boolean('Masks the value wherever the runner writes or shows it.'),
  },
  { shorthand: 'type' },
);
export type Param = Read<typeof param>;

export function params(description: string) {
  return map(description, param, { keys: { declares: 'param' }, example: 'id: text' });
}

/** `captures` are the names that the flow's HTTP path captures. */
export function placeOfParam({ name, value }: Entry<Param>, captures: readonly string[]): NonNullable<Param['from']> {
  return value.from ?? (captures.includes(name) ? 'path' : 'body');
}
