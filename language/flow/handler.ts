import { assignments, backoffFields, steps } from './common.ts';
import {
  choice,
  computed,
  condition,
  duration,
  either,
  integer,
  list,
  named,
  object,
  required,
  text,
  type Model,
} from './shape.ts';
import { gotoStep } from './steps/goto.ts';
import { stopStep } from './steps/stop.ts';

export const failureKinds = [
  'timeout',
  'connection',
  'status',
  'constraint',
  'sql',
  'params',
  'expression',
  'stop',
] as const;

const statusPattern = '[1-5](?:[0-9]{2}|xx|XX)';

export function statuses(description: string) {
  const expected = 'statuses such as 404, [400, 404] or 5xx';
  const pattern = `^${statusPattern}(?: *, *${statusPattern})*$`;
  return list(description, text('A status.', { pattern, expected, verbatim: true }), {
    orOne: true,
    expected,
    suggestions: ['404', '4xx', '5xx'],
  });
}

/** Tests a status against what was written for a `status` or `accept` field. */
export function statusMatcher(written: readonly string[]): (status: number) => boolean {
  const wanted = new Set(written.flatMap((each) => each.toLowerCase().split(/ *, */)));
  return (status) => wanted.has(String(status)) || wanted.has(`${Math.floor(status / 100)}xx`);
}

export const tryCount = (description: string) => required(either(description, [choice('', ['forever']), integer('')]));

const handlerFields = {
  when: condition('Applies only when this is true.'),
  status: statuses('Applies only to these HTTP statuses.'),
  on: list(
    'Applies only to a failure of this kind; `error` is any.',
    choice('A kind of failure.', ['error', ...failureKinds]),
    { orOne: true },
  ),
  description: text('A note for readers.', { verbatim: true }),
  retry: object(
    'Repeats the step.',
    {
      count: tryCount('How many times to try again: 3 means 4 calls at most.'),
      delay: computed(duration('The wait before each new try. Default: none.')),
      ...backoffFields,
    },
    { example: '{ count: 3, delay: 1s }' },
  ),
  set: assignments('Overwrites variables, before any handler routes or stops.'),
  steps: steps('Steps to run.'),
  goto: gotoStep.shape,
  stop: stopStep.shape,
};

export const handlerActions = ['retry', 'set', 'steps', 'goto', 'stop'] as const;

export interface Handler extends Model<typeof handlerFields> {}

export const handler = object('Conditions, which must all hold, and one action.', handlerFields, {
  exclusive: [{ fields: handlerActions, required: true }],
});

export function handlers(description: string) {
  return list(description, named<Handler>('handler'));
}

/** Whether a handler's `on` covers a kind of failure. */
export function isOn({ on }: Handler, kind: NonNullable<Handler['on']>[number]): boolean {
  return on !== undefined && (on.includes('error') || on.includes(kind));
}
