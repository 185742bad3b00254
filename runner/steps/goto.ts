import type { CompileContext } from '../engine/context.ts';
import { Exit } from '../engine/exit.ts';

export function compileGoto(target: string, context: CompileContext): () => Exit {
  const exit = new Exit(context.reachable.some((ids) => ids.has(target)) ? 'step' : 'flow', target);
  return () => exit;
}
