import { steps } from '../common.ts';
import { condition, list, object } from '../shape.ts';
import { stepKind } from './step-kind.ts';

export const chooseStep = stepKind({
  shape: list(
    'Runs the steps of the first choice that matches.',
    object('One choice.', {
      when: condition('When to take this choice. The last may have none.'),
      steps: steps('The steps of this choice.'),
    }),
    { example: '- when: request.method == "GET"\n  steps:\n    - log: Reading\n- steps:\n    - log: Writing' },
  ),
});
