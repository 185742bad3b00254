import { steps } from '../common.ts';
import { boolean, duration, object, required, withDefault } from '../shape.ts';
import { failureFields, failuresResult } from './split.ts';
import { stepKind } from './step-kind.ts';

export const fanOutStep = stepKind({
  shape: object(
    'Runs several steps side by side, then merges their results and variables in branch order.',
    {
      branches: required(steps('Each branch is one step.')),
      parallel: withDefault(boolean('Whether the branches run at the same time.'), true),
      ...failureFields,
      proceedAfter: duration('After this long, cancels what is unfinished, logs a warning and goes on.'),
    },
    { example: 'branches:\n  - log: One\n  - log: Two' },
  ),
  result: {
    failures: failuresResult,
    unfinished: {
      type: 'list',
      description: 'The id, or else the index, of each branch that `proceedAfter` cut short.',
    },
  },
});
