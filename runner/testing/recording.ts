import type { FlowTest } from '../../language/flow/flow-test.ts';
import type { Step } from '../../language/flow/step.ts';
import type { Frame, Run } from '../engine/frame.ts';
import type { LogRecord } from '../engine/log.ts';
import type { MaybePromise } from '../engine/maybe-promise.ts';
import type { Answer, Observer, Sent } from '../engine/observer.ts';
import type { Outcome } from '../engine/run-flow.ts';

const linesKept = 50;

/** What the flows of one test did. */
export class Recording implements Observer {
  readonly attempts = new Map<Step, number>();
  /** Only for the steps that the test asks about. */
  readonly sent: ReadonlyMap<string | undefined, Sent[]>;
  readonly runs: Run[] = [];
  readonly log: LogRecord[] = [];
  /** The last run of the flow under test. */
  outcome: Outcome | undefined;
  /** When that run ended, and when anything last did, in virtual time. */
  answeredAt = 0;
  activeAt = 0;
  readonly #flow: string;

  constructor(test: FlowTest) {
    this.#flow = test.flow;
    this.sent = new Map(test.expect?.sent?.map(({ name }) => [name, []]));
  }

  write(record: LogRecord): void {
    if (this.log.push(record) > linesKept) this.log.shift();
  }

  frameStarted({ kind, run }: Frame): void {
    if (kind === 'run') this.runs.push(run);
  }

  frameEnded(frame: Frame): void {
    this.activeAt = frame.now();
  }

  runEnded(outcome: Outcome): void {
    const { frame } = outcome;
    if ((frame.parent ?? frame).flow.name !== this.#flow) return;
    this.outcome = outcome;
    this.answeredAt = frame.now();
  }

  attemptStarted(_frame: Frame, step: Step): void {
    this.attempts.set(step, (this.attempts.get(step) ?? 0) + 1);
  }

  io(_frame: Frame, step: Step, sent: Sent, perform: () => MaybePromise<Answer>): MaybePromise<Answer> {
    this.sent.get(step.id)?.push(sent);
    return perform();
  }

  callsOf(id: string): number {
    return this.attempts.entries().reduce((sum, [step, count]) => (step.id === id ? sum + count : sum), 0);
  }
}
