import type { Flow } from '../../flow/flow.ts';
import type { ModelNode } from '../../flow/model.ts';
import { isFlow, isStep } from '../../flow/parts.ts';
import type { Step } from '../../flow/step.ts';

/** What a `goto` in a step or handler can reach. */
export interface Reach {
  /** The innermost first. */
  readonly lists: readonly (readonly Step[])[];
  /** What it stands in and cannot leave. */
  readonly barrier: 'split' | 'fanOut' | 'async' | undefined;
}

export function reachOf(owner: ModelNode): Reach {
  const lists: (readonly Step[])[] = [];
  for (let model = owner; model.$parent; model = model.$parent) {
    const parent = model.$parent;
    if (isStep(model)) {
      if (model.async) return { lists, barrier: 'async' };
      if (model.$field === 'branches') return { lists, barrier: 'fanOut' };
      lists.push((parent as Flow)[model.$field as 'steps' | 'onError'] ?? []);
      if (parent.$field === 'split') return { lists, barrier: 'split' };
    } else if (isFlow(parent)) lists.push(parent.steps ?? []);
  }
  return { lists, barrier: undefined };
}

const indexes = new WeakMap<readonly Step[], Map<string | undefined, Step>>();

/** The step that a `goto` names. An excluded one counts only if there is no other. */
export function stepInReach({ lists }: Reach, id: string): Step | undefined {
  const found = lists.map((list) => {
    let index = indexes.get(list);
    if (!index) {
      index = new Map();
      for (const step of list) if (index.get(step.id)?.exclude ?? !index.has(step.id)) index.set(step.id, step);
      indexes.set(list, index);
    }
    return index.get(id);
  });
  return found.find((step) => step && !step.exclude) ?? found.find(Boolean);
}
