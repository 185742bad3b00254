import type { Flow } from '../../flow/flow.ts';
import type { Handler } from '../../flow/handler.ts';
import { nodeOf, type Entry, type ModelNode } from '../../flow/model.ts';
import { kindOf, type Step } from '../../flow/step.ts';
import { reachOf, stepInReach } from './goto-target.ts';
import { resultOf } from './variables.ts';

/** A moment in a run, with the moments that may follow it. */
export class Point {
  readonly next: Point[] = [];
  /** The variables that get a value on the way in. */
  readonly sets: readonly string[];
  /** From `Paths`, if a run can get here: a bit for each variable that some way here sets. */
  maybeSet: bigint | undefined;
  /** Whether `Paths` has yet to pass a change of those bits on. */
  hasNews = false;

  constructor(sets: readonly string[] = nothing) {
    this.sets = sets;
  }
}

/** When the parts of a flow, step or handler are worked out. */
export interface Moments {
  /** For `when`. */
  readonly start: Point;
  readonly work: Point;
  /** For `params` and `set`. */
  readonly result: Point;
  /** For a split's `collect`, and a flow's response. */
  readonly end: Point;
}

export interface Jump {
  readonly owner: Step | Handler;
  readonly from: Point;
  /** Whether its target stands above it, as in every loop one must. */
  readonly isBack: boolean;
}

/** Where a run goes from the list that it is in. */
interface Exits {
  readonly success: Point;
  /** The `on` handlers of the nearest step around that has any. */
  readonly failure: Point | undefined;
}

const nothing: readonly string[] = [];
const namesOf = (entries?: readonly Entry<unknown>[]) => entries?.map(({ name }) => name) ?? nothing;
const isAlways = (handler: Handler) => !handler.when && !handler.status && !handler.on && !handler.$incomplete;

/** Every way through a flow. What could not be read is taken to go either way. */
export class ControlFlow {
  /** In the order of the source. */
  readonly points: Point[] = [];
  readonly moments = new Map<ModelNode, Moments>();
  readonly jumps: Jump[] = [];
  readonly entry: Point;
  /** Where `onError` starts. */
  readonly failed: Point;
  /** The end of the run, or of an item, branch or async step. */
  readonly exit: Point;
  /** Whether some `goto` has a target that is not known. */
  hasLostJump = false;
  readonly #starts = new Map<Step, Point>();
  readonly #begun = new Set<Step>();
  readonly #isFlow: (name: string) => boolean;
  /** Whether `onError`, or a caller, may make good a failure. */
  readonly #mayRecover: boolean;

  constructor(flow: Flow, initial: readonly string[], isFlow: (name: string) => boolean) {
    this.#isFlow = isFlow;
    this.#mayRecover = flow.onError !== undefined || flow.trigger === undefined;
    this.exit = this.#point([]);
    this.entry = this.#point([], initial);
    this.failed = this.#point([], ['error']);
    const response = this.#point([]);
    const exits = { success: response, failure: undefined };
    const ready = this.#handlers(flow.handlers, this.#point([this.entry], namesOf(flow.set)), exits);
    this.#list(flow.steps, ready, exits).next.push(response);
    const written = this.#point([]);
    this.#handlers(flow.response?.handlers, response, { success: written, failure: undefined }).next.push(written);
    written.next.push(this.exit);
    this.#list(flow.onError, this.failed, exits).next.push(this.exit);
    this.moments.set(flow, { start: this.entry, work: this.entry, result: this.entry, end: written });
  }

  #point(after: readonly Point[], sets: readonly string[] = nothing): Point {
    const point = new Point(sets);
    for (const each of after) each.next.push(point);
    this.points.push(point);
    return point;
  }

  #startOf(step: Step): Point {
    let start = this.#starts.get(step);
    if (!start) this.#starts.set(step, (start = new Point()));
    return start;
  }

  #list(steps: readonly Step[] = [], from: Point, exits: Exits): Point {
    return steps.reduce((before, step) => (step.exclude ? before : this.#step(step, before, exits)), from);
  }

  /** Runs steps on their own copy of the variables, and gives the point at which they end. */
  #apart(steps: readonly Step[] | undefined, from: Point, failure: Point | undefined): Point {
    const end = new Point();
    end.next.push(this.exit);
    this.#list(steps, from, { success: end, failure }).next.push(end);
    this.points.push(end);
    return end;
  }

  #step(step: Step, before: Point, outer: Exits): Point {
    const start = this.#startOf(step);
    before.next.push(start);
    this.points.push(start);
    this.#begun.add(step);
    const exits = step.async ? { success: this.exit, failure: undefined } : outer;
    const work = this.#point([start]);
    const failed = step.handlers?.some(({ on }) => on) ? new Point(['error']) : undefined;
    const { done, end } = this.#work(step, work, { success: exits.success, failure: failed ?? exits.failure });
    const given = resultOf(step) || step.$incomplete ? ['last', step.id ?? 'last'] : [];
    const result = this.#point([done], [...given, ...namesOf(step.params)]);
    const assigned = this.#point([result], namesOf(step.set));
    this.moments.set(step, { start, work, result, end: end ?? result });

    const ends = [this.#handlers(step.handlers, assigned, exits, work)];
    if (failed) {
      this.points.push(failed);
      for (const point of [work, assigned]) point.next.push(failed);
      this.#handlers(step.handlers, failed, exits, work, ends);
    }
    if (exits.failure) for (const point of [work, assigned]) point.next.push(exits.failure);
    // A loop may be meant to end when its I/O fails, or when the flow that it calls stops.
    const mayEndRun = step.call ?? (this.#mayRecover && (step.http ?? step.sql ?? step.publish));
    if (step.$incomplete || mayEndRun) start.next.push(this.exit);
    if (step.async) for (const point of ends.splice(0)) point.next.push(this.exit);
    return this.#point(step.async || step.when || step.$incomplete ? [start, ...ends] : ends);
  }

  #work(step: Step, work: Point, exits: Exits): { done: Point; end?: Point } {
    switch (kindOf(step)) {
      case 'steps':
        return { done: this.#list(step.steps, work, exits) };
      case 'choose': {
        const choices = step.choose ?? [];
        const ends = choices.map((choice) => this.#list(choice.steps, work, exits));
        return { done: this.#point(choices.some(({ when }) => !when) ? ends : [work, ...ends]) };
      }
      case 'split': {
        const item = this.#point([work], [step.split?.as ?? 'item', 'index']);
        return { done: work, end: this.#apart(step.split?.steps, item, undefined) };
      }
      case 'fanOut': {
        const ends = (step.fanOut?.branches ?? []).map((branch) => this.#apart([branch], work, exits.failure));
        return { done: this.#point([work, ...ends]) };
      }
      default:
        return { done: this.#route(step, work, exits) };
    }
  }

  /** Takes a `goto` or `stop`, and gives the point after it, which only a step with neither reaches. */
  #route(owner: Step | Handler, from: Point, exits: Exits): Point {
    if (owner.stop) from.next.push(owner.stop === 'success' ? exits.success : this.exit);
    else if (owner.goto === undefined) return from;
    else {
      const target = stepInReach(reachOf(owner), owner.goto);
      const isHere = target !== undefined && !target.exclude;
      from.next.push(isHere ? this.#startOf(target) : this.exit);
      if (isHere) this.jumps.push({ owner, from, isBack: this.#begun.has(target) });
      else if (target || !this.#isFlow(owner.goto)) {
        this.hasLostJump = true;
        return from;
      }
    }
    return this.#point([]);
  }

  /** With `handled`, takes the handlers for a failure, and adds to it the points from which the flow goes on. Else takes the others. */
  #handlers(all: readonly Handler[] = [], from: Point, exits: Exits, retry?: Point, handled?: Point[]): Point {
    if (all.length === 0) return from;
    const rank = (handler: Handler) => (handler.retry ? 0 : handler.set ? 1 : 2);
    const tried = all.filter(({ on }) => !retry || Boolean(on) === Boolean(handled)).sort((a, b) => rank(a) - rank(b));
    let point = from;
    for (const handler of tried) {
      const start = this.#point([point], handler.status || handler.on || handler.$incomplete ? ['error'] : []);
      const acted = this.#point([start], namesOf(handler.set));
      this.moments.set(handler, { start, work: start, result: start, end: acted });
      if (handler.retry && retry) acted.next.push(retry);
      const done = this.#route(handler, this.#list(handler.steps, acted, exits), exits);
      if (handled && !handler.retry) handled.push(done);
      point = this.#point(isAlways(handler) ? [done] : [point, done]);
    }
    // A handler that could not be read may be a way out.
    const written = nodeOf(all[0]!.$parent!, 'handlers');
    if (written?.kind === 'list' && written.items.length > all.length) from.next.push(this.exit);
    return point;
  }
}
