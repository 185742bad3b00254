import { steps } from '../common.ts';
import { stepKind } from './step-kind.ts';

export const groupStep = stepKind({
  shape: {
    ...steps('Groups steps, so that they share a condition, timeout, transaction or handlers.'),
    example: '- log: Inside',
  },
});
