import type { Step } from '../../language/flow/step.ts';
import { limits } from '../../language/limits.ts';
import { breathe } from './clock.ts';
import { compileStep } from './compile-step.ts';
import type { CompileContext } from './context.ts';
import type { Exit, Runnable } from './exit.ts';
import { internalFailure } from './failure.ts';
import type { Frame } from './frame.ts';
import { again, andThen, repeat, type MaybePromise } from './maybe-promise.ts';

export function included(steps: readonly Step[] = []): Step[] {
  return steps.filter((step) => !step.exclude);
}

export async function compileSteps(all: readonly Step[] | undefined, context: CompileContext): Promise<Runnable> {
  const steps = included(all);
  const inner = context.within(steps);
  const parts: Runnable[] = [];
  for (const step of steps) parts.push(await compileStep(step, inner));
  const places = placesOf(steps);
  return sequence(parts, (exit) => (exit.to === 'step' ? places.get(exit.target) : undefined));
}

export function placesOf(steps: readonly Step[], first = 0): Map<string, number> {
  return new Map(steps.flatMap((step, index) => (step.id === undefined ? [] : [[step.id, first + index]])));
}

/** Runs parts in order. `placeOf` says where an exit from the part at `index` goes on, or nothing if it leaves the list. */
export function sequence(
  parts: readonly Runnable[],
  placeOf: (exit: Exit, index: number) => number | undefined,
  first = 0,
): Runnable {
  return (frame) => {
    let index = first;
    const advance = (exit: Exit | undefined): MaybePromise<Exit | typeof again> => {
      if (!exit) {
        index++;
        return again;
      }
      const place = placeOf(exit, index);
      if (place === undefined) return exit;
      index = place;
      return andThen(countJump(frame), () => again);
    };
    return repeat<Exit | undefined>(() => {
      frame.cancellation.throwIfCancelled();
      const part = parts[index];
      return part && andThen(part(frame), advance);
    });
  };
}

/** How many turns a loop that does no I/O takes before it lets other runs, and its own timeout, have a go. */
export const turnsPerBreath = 1000;

export function countJump({ run }: Frame): Promise<void> | undefined {
  const most = limits.jumpsInRun.value;
  if (++run.jumps > most)
    throw internalFailure(
      `The run has jumped ${most} times, which is the limit. Check the conditions on its \`goto\`s.`,
    );
  return run.jumps % turnsPerBreath === 0 ? breathe(run.generation.runtime.clock) : undefined;
}
