import { map, name, object, required, value } from '../shape.ts';
import { stepKind } from './step-kind.ts';

export const callStep = stepKind({
  shape: object(
    'Runs another flow and comes back with its response.',
    {
      flow: required(name('The flow to run.', { uses: 'flow' })),
      with: map("Values for the flow's params. The others come from variables of the same name.", value('The value.'), {
        keys: { uses: 'argument' },
      }),
    },
    { shorthand: 'flow', example: 'otherFlow' },
  ),
  result: {
    status: { type: 'integer', description: "The status of the flow's response." },
    body: { type: 'any', description: "The body of the flow's response." },
  },
  paramsFrom: 'body',
});
