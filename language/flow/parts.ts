import type { Span } from '../source/span.ts';
import { flow, stepsOf, type Flow } from './flow.ts';
import { handler, handlerActions } from './handler.ts';
import { enclosing, nameOf, type ModelNode } from './model.ts';
import { kindOf, step, type Step } from './step.ts';

// A part is what a run passes through, and what the debugger stops at: a flow's opening, a step, a handler or a response.

/** Outer parts come before those inside them. What is excluded never runs, and is left out. */
export function partsOfFlow(model: Flow): ModelNode[] {
  if (model.exclude) return [];
  const steps = stepsOf(model).filter((each) => !each.exclude);
  const handlers = [model, model.response, ...steps].flatMap((each) => each?.handlers ?? []);
  return [model, ...(model.response ? [model.response] : []), ...steps, ...handlers].toSorted(
    (a, b) => spanOfPart(a).start - spanOfPart(b).start,
  );
}

/** From its key, if it has one of its own, to its end. */
export function spanOfPart({ $parent, $field, $key, $node }: ModelNode): Span {
  const hasOwnKey = $key && ($field === 'flows' || $field === 'response') && $parent;
  return { start: hasOwnKey ? $key.start : $node.start, end: $node.end };
}

const addresses = new WeakMap<ModelNode, string>();

/** Names a part by its place in its flow, such as `pay.steps[0].handlers[2]`. Edits elsewhere leave it the same. */
export function addressOf(part: ModelNode): string {
  let address = addresses.get(part);
  if (address === undefined) {
    const { $parent, $field } = part;
    const holder = ($parent as Record<string, unknown> | undefined)?.[$field];
    const index = Array.isArray(holder) ? `[${holder.indexOf(part)}]` : '';
    address = !$parent || isFlow(part) ? nameOf(part) : `${addressOf($parent)}.${$field}${index}`;
    addresses.set(part, address);
  }
  return address;
}

export function isFlow(part: ModelNode): part is Flow {
  return part.$shape.fields === flow.fields;
}

export function isStep(part: ModelNode): part is Step {
  return part.$shape.fields === step.fields;
}

/** A few words for a part, such as `charge (http)` or `handler: retry`. */
export function labelOfPart(part: ModelNode): string {
  if (isFlow(part)) return 'start';
  if (isStep(part)) {
    const kind = kindOf(part) ?? 'set';
    return part.id ? `${part.id} (${kind})` : kind;
  }
  const asHandler = enclosing(part, handler);
  return asHandler === part
    ? `handler: ${handlerActions.find((action) => asHandler[action] !== undefined)}`
    : part.$field;
}
