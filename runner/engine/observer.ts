import type { SqlPart } from '../../language/expression/compile.ts';
import type { ModelNode } from '../../language/flow/model.ts';
import type { Step } from '../../language/flow/step.ts';
import type { SourceFile, Span } from '../../language/source/span.ts';
import type { Bytes, ValueObject } from '../../language/values/value.ts';
import type { Send } from '../delivery/sends.ts';
import type { Failure } from './failure.ts';
import type { Frame } from './frame.ts';
import type { Generation } from './generation.ts';
import type { MaybePromise } from './maybe-promise.ts';
import type { FlowRequest } from './request.ts';
import type { Outcome } from './run-flow.ts';

/** What one attempt of an `http`, `publish` or `sql` step is about to send. */
export interface Sent {
  readonly method?: string;
  /** Encoded, without the query. */
  readonly path?: string;
  readonly query?: ValueObject;
  readonly headers?: ValueObject;
  readonly body?: Bytes | undefined;
  /** For `publish`: where the message goes, and its id, which its consumer sees as `request.id`. */
  readonly send?: Send;
  readonly statement?: readonly SqlPart[];
  /** Lets a trace's context travel with it. */
  addHeader?(name: string, value: string): void;
}

/** What came back, before it is decoded. */
export interface Answer {
  readonly status?: number;
  /** With lower-case names. */
  readonly headers?: ValueObject;
  readonly body?: Bytes | undefined;
  readonly rows?: readonly ValueObject[];
  readonly count?: number;
}

/** A place outside any flow that messages pass: an item of an Enactor diagram. Make each once. */
export interface Waypoint {
  readonly file: SourceFile;
  /** The whole element. */
  readonly span: Span;
  readonly label: string;
}

/**
 * How flow tests, the debugger and telemetry see into runs. Hooks on steps are compiled in only when they are there.
 * A hook that gives a promise holds its frame until then.
 */
export interface Observer {
  /** A generation has compiled, and none of its triggers has opened yet. */
  loaded?(generation: Generation): MaybePromise<void>;
  /** Every kind of frame, a run's first one included. */
  frameStarted?(frame: Frame): void;
  frameEnded?(frame: Frame, failure: Failure | undefined): void;
  runEnded?(outcome: Outcome): void;
  /** Before a step (its `when` may yet skip it), a handler that applies, a flow's own `set` (as the flow) and its response. */
  before?(frame: Frame, part: ModelNode): MaybePromise<void>;
  after?(frame: Frame, part: ModelNode, failure: Failure | undefined): void;
  /** Each attempt of a step, retries included. */
  attemptStarted?(frame: Frame, step: Step): void;
  /** A failure has arisen in a step; `isHandled` says whether one of the step's own handlers takes it. */
  failed?(frame: Frame, failure: Failure, isHandled: boolean): MaybePromise<void>;
  rolledBack?(frame: Frame, failure: Failure): MaybePromise<void>;
  deadLettered?(outcome: Outcome, queue: string): MaybePromise<void>;
  /** Before a message passes a waypoint. */
  passing?(waypoint: Waypoint, generation: Generation, message: FlowRequest): MaybePromise<void>;
  /** A queue connector of a diagram has moved messages, or has failed to and moved none. */
  forwarded?(queueConnector: string, count: number, sends: readonly Send[]): void;
  /** Stands around a step's I/O, to record or replace it. */
  io?(frame: Frame, step: Step, sent: Sent, perform: () => MaybePromise<Answer>): MaybePromise<Answer>;
}

type Hook = (...args: unknown[]) => unknown;

/** One observer that calls each in turn. The first one's `io` is outermost. */
export function combineObservers(observers: readonly Observer[]): Observer | undefined {
  const [first, ...others] = observers;
  const rest = others.length > 0 ? combineObservers(others) : undefined;
  if (!first || !rest) return first;
  const combined: Record<string, Hook> = {};
  for (const name of hookNames) {
    const [a, b] = [first, rest].map((each) => (each[name] as Hook | undefined)?.bind(each));
    const both = a && b ? (name === 'io' ? nested(a, b) : inTurn(a, b)) : (a ?? b);
    if (both) combined[name] = both;
  }
  return combined;
}

const hookNames = Object.keys({
  loaded: 0,
  frameStarted: 0,
  frameEnded: 0,
  runEnded: 0,
  before: 0,
  after: 0,
  attemptStarted: 0,
  failed: 0,
  rolledBack: 0,
  deadLettered: 0,
  passing: 0,
  forwarded: 0,
  io: 0,
} satisfies Record<keyof Observer, 0>) as (keyof Observer)[];

function inTurn(a: Hook, b: Hook): Hook {
  return (...args) => {
    const held = a(...args);
    return held instanceof Promise ? held.then(() => b(...args)) : b(...args);
  };
}

function nested(outer: Hook, inner: Hook): Hook {
  return (frame, step, sent, perform) => outer(frame, step, sent, () => inner(frame, step, sent, perform));
}
