import type { FlowTest } from '../../language/flow/flow-test.ts';
import { spanOf } from '../../language/flow/model.ts';
import type { Step } from '../../language/flow/step.ts';
import { isObject } from '../../language/values/value.ts';
import { sleep } from '../engine/clock.ts';
import { downstreamFailure, internalFailure } from '../engine/failure.ts';
import type { Frame } from '../engine/frame.ts';
import type { MaybePromise } from '../engine/maybe-promise.ts';
import type { Answer, Observer, Sent } from '../engine/observer.ts';
import { contentOf } from './bodies.ts';
import type { TestFailure } from './result.ts';

type Mock = NonNullable<FlowTest['mocks']>[number]['value'][number];

/** Answers in place of the I/O of the steps that a test mocks, and keeps all others off the network. */
export class Mocks implements Observer {
  /** Set once an `http` step with no mock has been reached. */
  missing: TestFailure | undefined;
  readonly #byStep: ReadonlyMap<string | undefined, readonly Mock[]>;
  readonly #calls = new Map<string | undefined, number>();

  constructor(test: FlowTest) {
    this.#byStep = new Map(test.mocks?.map(({ name, value }) => [name, value]));
  }

  io(frame: Frame, step: Step, _sent: Sent, perform: () => MaybePromise<Answer>): MaybePromise<Answer> {
    const mocks = this.#byStep.get(step.id);
    const call = this.#calls.get(step.id) ?? 0;
    this.#calls.set(step.id, call + 1);
    const mock = mocks?.[call] ?? mocks?.at(-1);
    if (mock) return answer(mock, frame);
    if (!step.http) return perform();
    const message = step.id
      ? `The http step ${step.id} has no mock. Add \`${step.id}: { status: 200 }\` under the test's \`mocks\`.`
      : "This http step has no mock. Give it an `id`, and add that under the test's `mocks`.";
    this.missing ??= { message, file: step.$file, span: step.id ? spanOf(step, 'id') : step.$node };
    throw internalFailure(message);
  }
}

async function answer(mock: Mock, { cancellation, run }: Frame): Promise<Answer> {
  if (mock.fail === 'timeout') return cancellation.race(new Promise(() => {}));
  if (mock.delay) await sleep(run.generation.runtime.clock, mock.delay, cancellation);
  if (mock.fail)
    throw downstreamFailure(mock.fail, `The mock failed with \`${mock.fail}\`.`, {
      sent: mock.fail !== 'connection' || mock.sent === true,
    });
  return {
    status: mock.status ?? 200,
    ...(await contentOf(mock)),
    rows: mock.rows?.filter(isObject),
    count: mock.count,
  };
}
