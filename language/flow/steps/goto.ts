import { name } from '../shape.ts';
import { stepKind } from './step-kind.ts';

export const gotoStep = stepKind({
  shape: {
    ...name('Goes on at a step in this or an enclosing list, or hands the request over to a flow.', { uses: 'target' }),
    example: 'otherFlow',
  },
});
