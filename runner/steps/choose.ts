import type { Compiled } from '../engine/context.ts';
import type { Runnable } from '../engine/exit.ts';
import { compileSteps } from '../engine/sequence.ts';
import type { CompileWork } from '../engine/step-work.ts';

export const compile: CompileWork<'choose'> = async (written, context) => {
  const choices: { when: Compiled<boolean> | undefined; run: Runnable }[] = [];
  for (const { when, steps } of written)
    choices.push({ when: when && context.condition(when), run: await compileSteps(steps, context) });
  return (frame) => choices.find(({ when }) => !when || when(frame))?.run(frame);
};
