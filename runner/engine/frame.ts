import { randomBytes } from 'node:crypto';
import type { ModelNode } from '../../language/flow/model.ts';
import type { Step } from '../../language/flow/step.ts';
import type { Row } from '../../language/formats/bad-rows.ts';
import type { Value, ValueObject } from '../../language/values/value.ts';
import type { Cancellation } from './cancellation.ts';
import { timeOfDay } from './clock.ts';
import type { CompiledFlow } from './compile-flow.ts';
import type { Failure } from './failure.ts';
import type { Generation } from './generation.ts';
import type { LogLevel } from './log.ts';
import { requestValue, type FlowRequest } from './request.ts';
import { Secrets } from './secrets.ts';
import type { Transaction } from './transaction.ts';

// Keeps the runs of different runners, and of restarts, apart in one log.
const runnerId = randomBytes(3).toString('hex');
let runCount = 0;

const credentialHeaders = ['authorization', 'proxy-authorization', 'cookie', 'x-api-key'];

/** One request's way through the runner. All its frames share it. */
export class Run {
  readonly number = ++runCount;
  readonly generation: Generation;
  readonly request: FlowRequest;
  body: Value = null;
  /** In place of the body, when it is a CSV with bad rows that a streaming split will set aside. */
  rows: readonly Row[] | undefined;
  jumps = 0;
  #secrets: Secrets | undefined;
  #requestValue: ValueObject | undefined;

  constructor(generation: Generation, request: FlowRequest) {
    this.generation = generation;
    this.request = request;
  }

  get id(): string {
    return `${runnerId}-${this.number}`;
  }

  get requestValue(): ValueObject {
    return (this.#requestValue ??= requestValue(this.request, this.body));
  }

  addSecret(value: Value): void {
    this.#ownSecrets.add(value);
  }

  mask(text: string): string {
    return this.#ownSecrets.mask(text);
  }

  get #ownSecrets(): Secrets {
    if (this.#secrets) return this.#secrets;
    const secrets = (this.#secrets = new Secrets(this.generation.runtime.secrets));
    for (const name of credentialHeaders) secrets.add(this.request.headers[name] ?? null);
    return secrets;
  }
}

/** `handover` is a flow reached by `goto`. An item, a branch and an async step each run beside their parent. */
export type FrameKind = 'run' | 'call' | 'handover' | 'item' | 'branch' | 'async';

/** One set of variables, with the transaction and cancellation that its current step runs under. */
export class Frame {
  readonly kind: FrameKind;
  readonly run: Run;
  readonly flow: CompiledFlow;
  readonly parent: Frame | undefined;
  /** How many calls deep it is. */
  readonly depth: number;
  /** By the slots of `flow.slots`. One that was never set is undefined. */
  variables: (Value | undefined)[] = [];
  /** The slots assigned since the fork, kept only where they are merged back. */
  assigned: Set<number> | undefined;
  last: Value = null;
  retries = 0;
  error: Failure | undefined;
  /** How often something may have left the runner, from this frame or one that it has waited for. */
  departures = 0;
  cancellation: Cancellation;
  transaction: Transaction | undefined;
  /** Transactions that stay open, waiting for the current step, which runs outside them. */
  suspended: readonly Transaction[];
  /** Top-level async steps that have started: true if a handler skipped them, and their own turn has not come since. */
  startedAsync: Map<Step, boolean> | undefined;
  /** The debugger's own. In a WeakMap by frame, it would cost more in garbage collection than the run itself. */
  thread: unknown;

  constructor(kind: FrameKind, run: Run, flow: CompiledFlow, parent?: Frame) {
    this.kind = kind;
    this.run = run;
    this.flow = flow;
    this.parent = parent;
    this.depth = (parent?.depth ?? 0) + Number(kind === 'call');
    this.cancellation = parent?.cancellation ?? run.generation.cancellation;
    this.transaction = parent?.transaction;
    this.suspended = parent?.suspended ?? [];
  }

  /** A frame of the same flow, on a copy of the variables. */
  fork(kind: 'item' | 'branch' | 'async'): Frame {
    const copy = new Frame(kind, this.run, this.flow, this);
    copy.variables = this.variables.slice();
    copy.last = this.last;
    copy.retries = this.retries;
    copy.error = this.error;
    return copy;
  }

  assign(slot: number, value: Value): void {
    this.variables[slot] = value;
    this.assigned?.add(slot);
  }

  countDeparture(): void {
    this.departures++;
    if (this.kind !== 'async') this.parent?.countDeparture();
  }

  /** Whether anything has left the runner in this run so far. */
  get hasSent(): boolean {
    return this.departures > 0 || (this.parent?.hasSent ?? false);
  }

  /** `sent` speaks for the whole step, over all its attempts: `before` is `departures` when it began. */
  withSent(failure: Failure, before: number): Failure {
    return this.departures > before && !failure.facts.sent ? failure.with({ sent: true }) : failure;
  }

  variable(name: string): Value | undefined {
    return this.variables[this.flow.slots.find(name) ?? -1];
  }

  /** A failure as flows see it. */
  errorValue({ facts: { code, message, step, detail, sent, kind } }: Failure): ValueObject {
    return { code, message, step: step ?? null, detail: this.run.mask(detail), sent, kind };
  }

  now(): number {
    return timeOfDay(this.run.generation.runtime.clock);
  }

  log(level: LogLevel, message: string, at?: ModelNode): void {
    const { run } = this;
    run.generation.runtime.sink({
      time: this.now(),
      level,
      message: run.mask(message),
      run: run.id,
      flow: this.flow.name,
      at,
    });
  }

  logFailure(level: LogLevel, prefix: string, { facts }: Failure): void {
    this.log(level, `${prefix}${facts.step ? ` in step ${facts.step}` : ''}: ${facts.code}: ${facts.detail}`, facts.at);
  }
}

/** Where each of a flow's variables lives in its frames. */
export class Slots {
  readonly #byName = new Map<string, number>();

  of(name: string): number {
    const slot = this.#byName.get(name) ?? this.#byName.size;
    this.#byName.set(name, slot);
    return slot;
  }

  get names(): Iterable<string> {
    return this.#byName.keys();
  }

  find(name: string): number | undefined {
    return this.#byName.get(name);
  }

  /** The variables that a frame has set. */
  valuesIn(frame: Pick<Frame, 'variables'>): [string, Value][] {
    return [...this.#byName].flatMap(([name, slot]): [string, Value][] => {
      const value = frame.variables[slot];
      return value === undefined ? [] : [[name, value]];
    });
  }
}
