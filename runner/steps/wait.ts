import { sleep } from '../engine/clock.ts';
import type { CompileWork } from '../engine/step-work.ts';

export const compile: CompileWork<'wait'> = (_, context, step) => {
  const durationOf = context.computed(step, 'wait');
  return async (frame) => void (await sleep(context.runtime.clock, durationOf(frame) ?? 0, frame.cancellation));
};
