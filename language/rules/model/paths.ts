import type { Flow } from '../../flow/flow.ts';
import type { ModelNode } from '../../flow/model.ts';
import type { Step } from '../../flow/step.ts';
import type { Ask } from './facts.ts';
import { ControlFlow, type Jump, type Moments, type Point } from './control-flow.ts';
import type { FlowView } from './file-view.ts';
import { isFlow, isStep } from '../../flow/parts.ts';
import type { Variables } from './variables.ts';

/** A place in a flow: an offset in a field of an object. */
export interface Place {
  readonly owner: ModelNode;
  readonly field: string;
  readonly offset: number;
}

const everything = -1n;

/** What can be said of a flow by following every way through it. */
export class Paths {
  readonly #graph: ControlFlow;
  readonly #bits = new Map<string, bigint>();

  constructor({ flow, steps, doubts, names }: FlowView, variables: Variables, ask: Ask) {
    const graph = (this.#graph = new ControlFlow(flow, variables.initial, (name) => ask('flow', name) !== undefined));
    this.#spread([graph.entry], 0n);
    const dropped = new Set(
      names.filter(({ field, owner }) => field === 'goto' && !graph.moments.has(owner)).map(({ name }) => name),
    );
    const mayBeTarget = ({ id }: Step) => id !== undefined && (graph.hasLostJump || doubts.has(id) || dropped.has(id));
    const lost = steps.filter((step) => mayBeTarget(step) && !this.isReached(step));
    this.#spread([graph.failed, ...lost.map((step) => graph.moments.get(step)!.start)], everything);
  }

  isReached(model: ModelNode): boolean {
    const start = this.#graph.moments.get(model)?.start;
    return start === undefined || start.maybeSet !== undefined;
  }

  /** Whether some way to this place gives the variable a value. True if no run gets there. */
  maySet(name: string, place: Place): boolean {
    const bit = this.#bits.get(name) ?? 0n;
    let { owner, field } = place;
    let inner = '';
    let moments: Moments | undefined;
    while (!(moments = this.#graph.moments.get(owner))) {
      if (!owner.$parent) return true;
      [inner, field, owner] = [field, owner.$field, owner.$parent];
    }
    if (field === 'set' && isSetAbove(owner as Flow, name, place.offset)) return true;
    if (field === 'params' && isFlow(owner) && isParamBelow(owner, name, place.offset)) return false;
    const point = pointOf(owner, moments, field, inner);
    const set = point?.maybeSet ?? everything;
    return set === everything || (set & bit) !== 0n;
  }

  /** Of each loop that no run can leave, the last `goto` back. */
  endlessJumps(): Jump[] {
    const { jumps, points, exit } = this.#graph;
    if (!jumps.some(({ isBack }) => isBack)) return [];
    const before = new Map(points.map((point) => [point, [] as Point[]]));
    for (const point of points) for (const next of point.next) before.get(next)!.push(point);
    const settled = closure(exit, (point) => before.get(point)!);
    return jumps.toReversed().filter(({ from, isBack }) => {
      if (!isBack || settled.has(from) || from.maybeSet === undefined) return false;
      const ahead = closure(from, (point) => point.next);
      if (!before.get(from)!.some((point) => ahead.has(point))) return false;
      for (const point of closure(from, (each) => before.get(each)!.filter((one) => !settled.has(one))))
        settled.add(point);
      return true;
    });
  }

  /** Points are taken in the order of the source, so that a flow with no loop is walked once. */
  #spread(starts: readonly Point[], initial: bigint): void {
    let waiting = 0;
    const reach = (point: Point, incoming: bigint) => {
      const known = point.maybeSet;
      const set = incoming | (known ?? point.sets.reduce((bits, name) => bits | this.#bitOf(name), 0n));
      if (set === known) return;
      point.maybeSet = set;
      if (!point.hasNews) waiting++;
      point.hasNews = true;
    };
    for (const start of starts) reach(start, initial);
    while (waiting > 0) {
      for (const point of this.#graph.points) {
        if (!point.hasNews) continue;
        point.hasNews = false;
        waiting--;
        for (const next of point.next) reach(next, point.maybeSet!);
      }
    }
  }

  #bitOf(name: string): bigint {
    let bit = this.#bits.get(name);
    if (bit === undefined) this.#bits.set(name, (bit = 1n << BigInt(this.#bits.size)));
    return bit;
  }
}

function closure(start: Point, next: (point: Point) => readonly Point[]): Set<Point> {
  const found = new Set([start]);
  for (const point of found) for (const each of next(point)) found.add(each);
  return found;
}

function isSetAbove({ set = [] }: Pick<Flow, 'set'>, name: string, offset: number): boolean {
  const index = set.findIndex(({ key, value }) => key.start <= offset && offset <= Math.max(key.end, value.node.end));
  return set.slice(0, index < 0 ? undefined : index).some((entry) => entry.name === name);
}

/** Params are read top down, so a default sees only those above it. */
function isParamBelow({ params = [] }: Flow, name: string, offset: number): boolean {
  const own = params.findLastIndex(({ key }) => key.start <= offset);
  return own >= 0 && params.slice(own).some((entry) => entry.name === name);
}

/** Nothing for a part that may be worked out after any failure. */
function pointOf(owner: ModelNode, moments: Moments, field: string, inner: string): Point | undefined {
  // Only a handler that is too faulty to be in the model has no moments of its own.
  if (field === 'handlers') return undefined;
  if (isFlow(owner)) {
    if (field !== 'response') return moments.start;
    return inner === 'error' || inner === 'timeout' ? undefined : moments.end;
  }
  if (!isStep(owner) || field === 'when') return moments.start;
  if (field === 'params' || field === 'set') return moments.result;
  return field === 'split' && inner === 'collect' ? moments.end : moments.work;
}
