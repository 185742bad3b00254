import type { CompileWork } from '../engine/step-work.ts';

export const compile: CompileWork<'log'> = ({ level, message }, context, step) => {
  const textOf = context.text(message);
  return (frame) => void frame.log(level, textOf(frame), step);
};
