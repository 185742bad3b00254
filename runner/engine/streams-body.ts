import { bodyStreaming, streamedPath } from '../../language/project/streamed-body.ts';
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

/** A small file or a message comes whole, but its bad rows must fare as those of a streamed one do. */
export function setsBadRowsAside({ model, context }: CompiledFlow): boolean {
  const streaming = bodyStreaming(model, context.generation.project);
  if (!streaming || streaming.obstacle !== undefined) return false;
  return streaming.split.maxFailures !== 0 && streamedPath(streaming.split)?.length === 0;
}
