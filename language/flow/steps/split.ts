import { steps } from '../common.ts';
import { boolean, choice, either, integer, name, object, required, text, value, withDefault } from '../shape.ts';
import { stepKind } from './step-kind.ts';

export const failureFields = {
  stopOnError: boolean('Starts no more once one has failed.'),
  maxFailures: withDefault(
    either('How many may fail without failing the step.', [choice('', ['all']), integer('')]),
    0,
  ),
};

export const failuresResult = {
  type: 'list',
  description: 'An `{ index, item, error }` for each that failed.',
} as const;

export const splitStep = stepKind({
  shape: object(
    'Runs steps for each item of a list, each on its own copy of the variables.',
    {
      over: required(value('The list. Null runs nothing, and a lone value runs once.')),
      as: withDefault(name('The variable that holds the item. `index` counts from 0.', { declares: 'item' }), 'item'),
      steps: steps('What to do with each item.'),
      collect: value('What each item adds to `results`. Default: `${last.body}`.'),
      parallel: either('How many items run at a time; true is 10. Default: one.', [
        boolean(''),
        integer('', { min: 1 }),
      ]),
      ...failureFields,
      skipFirst: boolean('Leaves out the first item, such as a line of headings.'),
      delimiter: text('Cuts text into items. "\\n" also matches "\\r\\n", and a final empty piece is dropped.'),
      streaming: boolean("Reads the request's list or lines as they arrive, and keeps results only with `collect`."),
    },
    { example: 'over: ${request.body}\nsteps:\n  - log: Item ${index}' },
  ),
  result: {
    results: { type: 'list', description: "Each item's `collect`, in input order." },
    failures: failuresResult,
  },
});
