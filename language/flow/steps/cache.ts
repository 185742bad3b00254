import { map, value } from '../shape.ts';
import { stepKind } from './step-kind.ts';

export const cacheStep = stepKind({
  shape: map(
    "Keeps values in the runner's memory for all flows. A key may hold `${…}`.",
    value('The value. Null removes the key.'),
    {
      keys: 'template',
      example: 'startedAt: ${now()}',
    },
  ),
});
