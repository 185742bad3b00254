import { parseCondition, parseText } from '../../expression/parse.ts';
import { freeVariables } from '../../expression/syntax.ts';
import { comment, unlessEmpty, withComment, type Yaml, type YamlFields } from '../yaml.ts';

export interface Step extends YamlFields {
  readonly set?: YamlFields | undefined;
  readonly steps?: readonly Step[] | undefined;
  readonly choose?: readonly Step[];
  readonly handlers?: readonly Step[];
  readonly split?: Step;
  readonly fanOut?: YamlFields & { readonly branches: readonly Step[] };
}

const bookkeeping = new WeakSet<YamlFields>();
/** For each walk, what is read from each step with an id onwards. */
const labels = new WeakMap<Needs, Map<Yaml | undefined, string[]>>();

/** A `set` that only keeps track of the message. Each of its entries goes unless something reads it. */
export function ifRead(set: YamlFields): Step {
  bookkeeping.add(set);
  return { set };
}

export function variablesIn(value: Yaml | undefined, key?: string): string[] {
  if (typeof value === 'object' && value !== null)
    return Object.entries(value).flatMap(([name, inner]) => variablesIn(inner, name));
  if (typeof value !== 'string' || key === 'notImported' || key === 'description') return [];
  const parts = [...parseText(value).parts, key === 'when' ? parseCondition(value).expression : undefined];
  return parts.flatMap((part) => (typeof part === 'object' ? freeVariables(part).map(({ name }) => name) : []));
}

export interface Needs {
  /** What a `stop: success` leads to a read of. */
  readonly atStop: readonly string[];
  /** What may be read after any step, since any may fail. */
  readonly always: readonly string[];
}

/** Drops the bookkeeping that nothing reads. `live` holds what is read after the steps, and then what is read from their start. */
export function prune(steps: readonly Step[], live: Set<string>, needs: Needs): Step[] {
  const kept: Step[] = [];
  for (const step of steps.toReversed()) {
    const pruned = pruneStep(step, live, needs);
    if (!pruned) continue;
    if (step.id) labels.set(needs, (labels.get(needs) ?? new Map()).set(step.id, [...live]));
    const next = kept.at(-1);
    if (next && canTakeSet(pruned, next)) kept[kept.length - 1] = { ...pruned, set: { ...pruned.set, ...next.set } };
    else kept.push(pruned);
  }
  return kept.reverse();
}

function pruneStep(step: Step, live: Set<string>, needs: Needs): Step | undefined {
  const add = (names: Iterable<string>) => [...names].forEach((name) => live.add(name));
  const { set, steps, choose, split, fanOut, ...own } = step;
  const entries = Object.entries(set ?? {})
    .reverse()
    .filter(([name, value]) => {
      if (bookkeeping.has(set!) && (!live.has(name) || value === `\${${name}}`)) return false;
      if (!step.when) live.delete(name);
      add(variablesIn(value));
      return true;
    });
  if (step.stop && !step.when) live.clear();
  if (step.stop === 'success') add(needs.atStop);
  const mayFail = ['http', 'sql', 'publish', 'call', 'stop', 'notImported', 'choose', 'split'].some(
    (kind) => kind in step,
  );
  if (mayFail || (set && !bookkeeping.has(set))) add(needs.always);
  // A loop or a retry runs its steps again.
  if (step.id && steps) add(variablesIn(steps.filter((each) => !isBookkeeping(each))));
  const after = new Set(live);
  const inner = (list: readonly Step[]) => {
    const mine = new Set(after);
    const result = prune(list, mine, needs);
    add(mine);
    return result;
  };
  const isCertain = choose ? !choose.at(-1)?.when : steps && !step.when && !step.async && !step.handlers;
  if (isCertain) live.clear();
  const result: Step = {
    ...step,
    ...(steps && { steps: inner(steps) }),
    ...(choose && { choose: choose.map((choice) => ({ ...choice, steps: inner(choice.steps ?? []) })) }),
    ...(split && { split: { ...split, steps: pruneSplit(split, after, add, needs) } }),
    ...(fanOut && {
      fanOut: { ...fanOut, branches: fanOut.branches.map((each) => inner([each])[0] ?? { steps: [] }) },
    }),
    set: unlessEmpty(Object.fromEntries(entries.reverse())),
  };
  add(variablesIn([own, choose?.map(({ when }) => ({ when })) ?? null, split?.over ?? null]));
  // A handler that jumps ahead skips the step's own `set`.
  const handled = (step.handlers ?? []).flatMap((handler) => Object.keys(handler.set ?? {}));
  for (const { goto } of step.handlers ?? [])
    add(
      labels
        .get(needs)
        ?.get(goto)
        ?.filter((name) => !handled.includes(name)) ?? [],
    );
  const isEmpty = result.steps?.length === 0 || Object.values(result).every((value) => value === undefined);
  return isEmpty && !result[comment] && !result.id ? undefined : unwrapped(result);
}

function pruneSplit(split: Step, after: Set<string>, add: (names: Iterable<string>) => void, needs: Needs): Step[] {
  const collected = variablesIn(split.collect);
  const live = new Set(collected);
  const steps = prune(split.steps ?? [], live, { atStop: collected, always: [] });
  add([...live, ...after, ...needs.always]);
  return steps;
}

export function isBookkeeping({ set }: Step): boolean {
  return set !== undefined && bookkeeping.has(set);
}

const keysOf = (step: Step) => Object.keys(step).filter((key) => step[key] !== undefined);

/** Whether a step that only sets variables can become part of the one before it. */
function canTakeSet(step: Step, next: Step): boolean {
  if (keysOf(next).join() !== 'set' || next[comment]) return false;
  if (Object.keys(next.set!).some((name) => name in (step.set ?? {}))) return false;
  return keysOf(step).every((key) => ['id', 'description', 'set', 'http', 'sql', 'call', 'timeout'].includes(key));
}

/** A group of one step is that step. */
function unwrapped(group: Step): Step {
  const { steps, set: _set, ...outer } = group;
  const only = steps?.length === 1 ? steps[0]! : undefined;
  // A `stop` fails only the group around it.
  if (only?.stop && outer.handlers) return group;
  if (!only || keysOf(outer).some((key) => only[key] !== undefined) || (outer.transaction && only.when)) return group;
  const defined = Object.fromEntries(keysOf(outer).map((key) => [key, outer[key]]));
  const { handlers, ...before } = defined;
  const own = Object.fromEntries(keysOf(only).map((key) => [key, only[key]]));
  return withComment(
    withComment({ ...before, ...own, ...(handlers && { handlers }) } as Step, group[comment]),
    only[comment],
  );
}
