import type { ModelNode } from '../../language/flow/model.ts';
import { labelOfPart } from '../../language/flow/parts.ts';
import { limits } from '../../language/limits.ts';
import type { Value } from '../../language/values/value.ts';
import type { Failure } from '../engine/failure.ts';
import type { Frame } from '../engine/frame.ts';
import type { Answer, Sent } from '../engine/observer.ts';
import type { Outcome } from '../engine/run-flow.ts';

// What is kept of a run. Values never change, so looking back at one costs a shallow copy and repeats no I/O.

/** One try at a step's I/O. */
export interface Exchange {
  readonly sent: Sent;
  answer?: Answer;
  failure?: Failure;
}

/** A run's arrival at one part of a flow, and what came of it. */
export class Moment {
  readonly part: ModelNode;
  readonly frame: Frame;
  readonly thread: Thread;
  /** The part that this one is inside: a group, a call, a split, or the step whose handler it is. */
  readonly caller: Moment | undefined;
  readonly depth: number;
  readonly startedAt: number;
  /** The frame's state on arrival. */
  readonly state: Pick<Frame, 'variables' | 'last' | 'retries' | 'error'>;
  /** None if its `when` skipped the step. */
  attempts = 0;
  exchanges: Exchange[] | undefined;
  result: Value | undefined;
  variablesAfter: Frame['variables'] | undefined;
  failure: Failure | undefined;
  endedAt: number | undefined;

  constructor(part: ModelNode, frame: Frame, thread: Thread, caller: Moment | undefined) {
    this.part = part;
    this.frame = frame;
    this.thread = thread;
    this.caller = caller;
    this.depth = caller ? caller.depth + 1 : 0;
    this.startedAt = frame.run.generation.runtime.clock.now();
    this.state = { variables: frame.variables.slice(), last: frame.last, retries: frame.retries, error: frame.error };
  }

  /** Itself, then each part that it is inside. */
  get stack(): Moment[] {
    return [this, ...(this.caller?.stack ?? [])];
  }

  /** The frame as it was on arrival, for reading only. */
  get pastFrame(): Frame {
    return Object.assign(Object.create(this.frame), this.state, { transaction: undefined });
  }
}

// The runner itself is thread 1.
let threadCount = 1;

/** A run, a split item, a branch or an async step. A called flow stays on its caller's thread. */
export class Thread {
  readonly id = ++threadCount;
  readonly trace: RunTrace;
  readonly frame: Frame;
  /** The step that started it. */
  readonly origin: Moment | undefined;
  /** The innermost part that it is in. */
  current: Moment | undefined;
  /** Its own first part, which names a branch or an async step. */
  first: ModelNode | undefined;
  hasEnded = false;

  constructor(trace: RunTrace, frame: Frame, origin: Moment | undefined) {
    this.trace = trace;
    this.frame = frame;
    this.origin = this.current = origin;
  }

  /** Whether this is the other, or was started by it at any remove. */
  isWithin(other: Thread): boolean {
    return this === other || (this.origin?.thread.isWithin(other) ?? false);
  }

  get name(): string {
    return this.origin ? `${this.origin.thread.name} › ${this.ownName}` : this.trace.name;
  }

  /** What tells it from the others that its step started. */
  get ownName(): string {
    const { kind } = this.frame;
    const part = kind === 'async' ? this.origin?.part : this.first;
    return `${kind} ${kind === 'item' ? this.frame.variable('index') : part ? labelOfPart(part) : this.id}`;
  }
}

export class RunTrace {
  /** The frame that the run began in. */
  readonly frame: Frame;
  readonly startedAt: number;
  /** The time of day at its start. */
  readonly time: number;
  /** In order of arrival. A long run keeps only its latest. */
  moments: Moment[] = [];
  /** How many earlier ones were let go. */
  forgotten = 0;
  /** The size of the bodies that it keeps alive. */
  bytes: number;
  /** What it counts for while it is in the history, which is nothing until it has ended. */
  keptBytes: number | undefined;
  outcome: Outcome | undefined;
  endedAt: number | undefined;

  constructor(frame: Frame) {
    this.frame = frame;
    this.startedAt = frame.run.generation.runtime.clock.now();
    this.time = frame.now();
    this.bytes = frame.run.request.bytes.data.length;
  }

  get name(): string {
    return `${this.frame.flow.name} #${this.frame.run.number}`;
  }

  add(moment: Moment): void {
    const isFull = this.moments.push(moment) > limits.historySteps.value || this.bytes > limits.historyBytes.value;
    if (!isFull) return;
    // Letting go of many at a time keeps the cost of each step constant.
    const gone = this.moments.splice(0, this.moments.length >> 2);
    this.forgotten += gone.length;
    for (const { exchanges = [] } of gone) for (const exchange of exchanges) this.bytes -= bytesOf(exchange);
  }
}

export function bytesOf({ sent, answer }: Exchange): number {
  // Rows are not kept as bytes, so their size is a guess.
  const rowSize = 200;
  return (sent.body?.data.length ?? 0) + (answer?.body?.data.length ?? 0) + (answer?.rows?.length ?? 0) * rowSize;
}
