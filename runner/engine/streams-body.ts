import { bodyStreaming } from '../../language/project/streamed-body.ts';
import type { CompiledFlow } from './compile-flow.ts';

/** Whether a trigger that can should give this flow a `stream`. Asked once, since it warns of what stands in the way. */
export function streamsBody({ name, model, isFaulty, context }: CompiledFlow): boolean {
  const streaming = isFaulty ? undefined : bodyStreaming(model, context.generation.project);
  if (streaming?.obstacle === undefined) return streaming !== undefined;
  context.runtime.log(
    'warn',
    `The flow ${name} reads its body whole in spite of \`streaming\`, since ${streaming.obstacle} needs it too.`,
  );
  return false;
}
