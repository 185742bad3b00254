import { computed, duration } from '../shape.ts';
import { stepKind } from './step-kind.ts';

export const waitStep = stepKind({ shape: computed(duration('Waits for this long.'), { example: '1s' }) });
