import { compileCondition, compileText, type Resolve } from '../../language/expression/compile.ts';
import type { Entry, ModelNode } from '../../language/flow/model.ts';
import { scalarAs } from '../../language/flow/scalars.ts';
import { expectation } from '../../language/flow/shape-problems.ts';
import type { Step } from '../../language/flow/step.ts';
import { partsOf, type Template } from '../../language/flow/template.ts';
import { describe } from '../../language/values/error.ts';
import type { Value } from '../../language/values/value.ts';
import { internalFailure } from './failure.ts';
import type { Frame, Slots } from './frame.ts';
import type { Generation } from './generation.ts';
import type { MaybePromise } from './maybe-promise.ts';
import type { Answer, Sent } from './observer.ts';
import type { Runtime } from './runtime.ts';
import { compileTemplate } from './templates.ts';
import { variableResolver } from './variables.ts';

export type Compiled<T> = (frame: Frame) => T;

/** What a part of a flow is compiled with. Each method does its work once, and gives what a run calls. */
export class CompileContext {
  readonly generation: Generation;
  readonly runtime: Runtime;
  readonly slots: Slots;
  /** The ids of the steps that a `goto` here can reach. */
  readonly reachable: ReadonlySet<string>[];
  readonly resolve: Resolve<Frame>;

  constructor(generation: Generation, slots: Slots, reachable: ReadonlySet<string>[] = [], inSecretField = false) {
    this.generation = generation;
    this.runtime = generation.runtime;
    this.slots = slots;
    this.reachable = reachable;
    this.resolve = variableResolver(generation, slots, inSecretField);
  }

  /** For what stands in, or beside, the given steps. */
  within(steps: readonly Step[]): CompileContext {
    const ids = new Set(steps.flatMap((step) => step.id ?? []));
    return new CompileContext(this.generation, this.slots, [...this.reachable, ids]);
  }

  /** For a secret field: what it reads from `env` is masked. */
  get secret(): CompileContext {
    return new CompileContext(this.generation, this.slots, this.reachable, true);
  }

  value(template: Template): Compiled<Value> {
    return compileTemplate(template, this.resolve);
  }

  text(template: Template, escape?: (text: string) => string): Compiled<string> {
    return compileText(partsOf(template), this.resolve, escape);
  }

  condition(template: Template): Compiled<boolean> {
    if (template.kind === 'expression') return compileCondition(template.expression, this.resolve);
    return () => template.kind === 'constant' && template.value === true;
  }

  /** A field declared as `computed`, such as a duration or a status. Gives nothing if it is left out, or null. */
  computed<T extends Value = number>(model: ModelNode, field: string): Compiled<T | undefined> {
    const template = (model as unknown as Record<string, Template | undefined>)[field];
    const shape = model.$shape.fields[field];
    if (!template || !shape) return () => undefined;
    const meaningOf = (given: Value) => {
      const meaning = scalarAs(shape, given);
      if (meaning !== undefined || given === null) return meaning as T | undefined;
      throw internalFailure(`"${field}" takes ${expectation(shape)}, not ${describe(given)}.`);
    };
    if (template.kind === 'constant') {
      const meaning = meaningOf(template.value);
      return () => meaning;
    }
    const evaluate = this.value(template);
    return (frame) => meaningOf(evaluate(frame));
  }

  /** A `set`: top down, each seeing those above it. */
  assignments(entries: readonly Entry<Template>[] = []): Compiled<void> {
    const all = entries.map(({ name, value }) => ({ slot: this.slots.of(name), evaluate: this.value(value) }));
    return (frame) => {
      for (const { slot, evaluate } of all) frame.assign(slot, evaluate(frame));
    };
  }

  /** Marks the I/O of a step, which a flow test may replace and the debugger records. */
  io<S extends Sent>(
    step: Step,
    perform: (sent: S, frame: Frame) => MaybePromise<Answer>,
  ): (sent: S, frame: Frame) => MaybePromise<Answer> {
    const { observer } = this.runtime;
    const around = observer?.io?.bind(observer);
    return around ? (sent, frame) => around(frame, step, sent, () => perform(sent, frame)) : perform;
  }
}
