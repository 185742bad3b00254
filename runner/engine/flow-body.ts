import type { Flow } from '../../language/flow/flow.ts';
import type { Handler } from '../../language/flow/handler.ts';
import type { ModelNode } from '../../language/flow/model.ts';
import type { Step } from '../../language/flow/step.ts';
import { compileStep, locator, withPlace } from './compile-step.ts';
import type { CompileContext, Compiled } from './context.ts';
import type { Exit, Runnable } from './exit.ts';
import { asFailure } from './failure.ts';
import type { Frame } from './frame.ts';
import { compileHandled } from './handlers.ts';
import { attempt } from './maybe-promise.ts';
import { observedPart } from './observed.ts';
import { included, placesOf, sequence } from './sequence.ts';

export interface FlowBody {
  readonly body: Runnable;
  /** From the response's handlers on, for a `stop: success` in `onError`. */
  readonly closing: Runnable;
}

/**
 * A flow from its `set` to its response's handlers, as one list: both sets of handlers can route to a top-level step,
 * and `stop: success` goes to the list's last part. The only exit that leaves it is to another flow.
 */
export async function compileBody(flow: Flow, outer: CompileContext): Promise<FlowBody> {
  const steps = included(flow.steps);
  const context = outer.within(steps);
  const opening = await compileEdge(flow, context.assignments(flow.set), flow.handlers, context);
  const parts = [observedPart(context.runtime.observer, flow, opening)];
  for (const step of steps) parts.push(await compileStep(step, context));
  const closing = parts.length;
  if (flow.response?.handlers)
    parts.push(await compileEdge(flow.response, () => undefined, flow.response.handlers, context));

  const places = placesOf(steps, 1);
  function placeOf(exit: Exit, index: number): number | undefined {
    if (exit.to === 'response') return Math.max(closing, index + 1);
    return exit.to === 'step' ? places.get(exit.target) : undefined;
  }
  const all = steps.some((step) => step.async) ? startingSkippedAsync(parts, steps, placeOf) : parts;
  return { body: sequence(all, placeOf), closing: sequence(all, placeOf, closing) };
}

/** Handlers on a flow or its response work like those of a step with no kind. */
async function compileEdge(
  part: ModelNode,
  set: Compiled<void>,
  handlers: readonly Handler[] | undefined,
  context: CompileContext,
): Promise<Runnable> {
  const nothing = () => undefined;
  const pieces = { work: nothing, keep: nothing, readParams: nothing, set, paramSlots: [] };
  const run: Runnable = handlers?.length
    ? await compileHandled({ attempt: pieces, handlers, locate: locator(part, undefined) }, context)
    : (frame) => void set(frame);
  return withPlace(part, undefined, context, run);
}

/** A top-level async step that a handler's `goto` or `stop` skips still starts, once. `steps[i]` is `parts[i + 1]`. */
function startingSkippedAsync(
  parts: readonly Runnable[],
  steps: readonly Step[],
  placeOf: (exit: Exit, index: number) => number | undefined,
): Runnable[] {
  async function startBetween(frame: Frame, from: number, to: number): Promise<void> {
    const started = (frame.startedAsync ??= new Map());
    for (let index = from + 1; index < to; index++) {
      const step = steps[index - 1];
      if (!step?.async || started.has(step)) continue;
      started.set(step, true);
      await parts[index]?.(frame);
    }
  }

  return parts.map((part, index): Runnable => {
    const step = steps[index - 1];
    if (step?.async) {
      return (frame) => {
        const started = (frame.startedAsync ??= new Map());
        const startedEarly = started.get(step);
        started.set(step, false);
        return startedEarly ? undefined : part(frame);
      };
    }
    return (frame) =>
      attempt(
        () => part(frame),
        (exit) =>
          exit?.byHandler ? startBetween(frame, index, placeOf(exit, index) ?? parts.length).then(() => exit) : exit,
        async (error) => {
          if (asFailure(error).facts.byHandler) await startBetween(frame, index, parts.length);
          throw error;
        },
      );
  });
}
