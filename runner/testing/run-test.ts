import type { FlowTest } from '../../language/flow/flow-test.ts';
import { nameOf, spanOf } from '../../language/flow/model.ts';
import type { Project } from '../../language/project/project.ts';
import { isIsoDate } from '../../language/values/iso-date.ts';
import { codecs, loadMultipart } from '../codecs/registry.ts';
import type { Clock } from '../engine/clock.ts';
import { messageOf } from '../engine/failure.ts';
import type { LogSink } from '../engine/log.ts';
import { combineObservers, type Observer } from '../engine/observer.ts';
import { createRuntime, type Runtime } from '../engine/runtime.ts';
import { Deployment } from '../host/deployment.ts';
import { readEnvironment } from '../host/environment.ts';
import { unmetExpectations } from './expectations.ts';
import { Mocks } from './mocks.ts';
import { Recording } from './recording.ts';
import { isConsumer, sendRequest } from './requests.ts';
import { Driver } from './rest.ts';
import type { TestFailure, TestResult } from './result.ts';
import { withStandIns } from './stand-ins.ts';
import { VirtualClock } from './virtual-clock.ts';

export interface TestOptions {
  /** They see I/O before the mocks do. While one holds a frame, virtual time stands still, and real time has no limit. */
  readonly observers?: readonly Observer[];
  /** Hears each line of the log as it is written. */
  readonly sink?: LogSink;
}

/** Runs one test of a project that has no errors. It never rejects: whatever goes wrong is a failure of the test. */
export async function runTest(project: Project, test: FlowTest, options: TestOptions = {}): Promise<TestResult> {
  const started = performance.now();
  const run = new TestRun(project, test, options);
  const failures = await run.failures();
  const { attempts, log } = run.recording;
  const place = { file: test.$file, span: spanOf(test) };
  return { ...place, title: nameOf(test), failures, log, covered: attempts, duration: performance.now() - started };
}

class TestRun {
  readonly recording: Recording;
  readonly #project: Project;
  readonly #test: FlowTest;
  readonly #mocks: Mocks;
  readonly #clock: VirtualClock;
  readonly #runtime: Runtime;
  readonly #driver: Driver;
  #deployment: Deployment | undefined;

  constructor(project: Project, test: FlowTest, { observers = [], sink }: TestOptions) {
    this.#project = project;
    this.#test = test;
    const recording = (this.recording = new Recording(test));
    const mocks = (this.#mocks = new Mocks(test));
    const clock = (this.#clock = new VirtualClock(startOf(test)));
    this.#driver = new Driver(clock, recording, () => mocks.missing !== undefined, observers.length === 0);
    this.#runtime = createRuntime({
      clock,
      observers: [...observers.map((observer) => holdingTime(observer, clock)), recording, mocks],
      sink(record) {
        recording.write(record);
        sink?.(record);
      },
    });
  }

  async failures(): Promise<TestFailure[]> {
    const test = this.#test;
    const failures = await this.#exercise().catch((error: unknown) => [
      this.#mocks.missing ?? { message: messageOf(error), file: test.$file, span: spanOf(test) },
    ]);
    this.#driver.stop();
    await this.#tearDown();
    return failures.map((failure: TestFailure) => ({
      ...failure,
      message: this.#mask(failure.message),
      expected: failure.expected && this.#mask(failure.expected),
      actual: failure.actual && this.#mask(failure.actual),
    }));
  }

  async #exercise(): Promise<TestFailure[]> {
    const { recording } = this;
    const test = this.#test;
    if (Number.isNaN(this.#clock.now()))
      return [
        { message: '`now` takes a time such as 2027-01-31T09:00:00Z.', file: test.$file, span: spanOf(test, 'now') },
      ];
    const deployment = await this.#deploy();
    const { generation } = deployment;
    const toRest = (work: Promise<unknown>) => this.#driver.drive(work, () => generation.isIdle);
    const flow = generation.flow(test.flow);
    const { startup, http } = flow.model.trigger ?? {};
    const testsStartup = startup && !http && !test.request && !test.requests;

    let sentAt = this.#clock.now();
    await toRest(
      start(deployment).catch((error: unknown) => {
        if (!testsStartup || !recording.outcome?.failure) throw error;
      }),
    );
    for (const request of testsStartup ? [] : (test.requests ?? [test.request])) {
      recording.outcome = undefined;
      sentAt = recording.activeAt = this.#clock.now();
      await toRest(sendRequest(flow, request));
    }

    const { outcome } = recording;
    if (!test.expect && outcome?.failure) throw new Error(`The flow failed: ${outcome.failure.message}`);
    // Rounding removes binary noise from fractions of a millisecond.
    const elapsed = Math.round(((isConsumer(flow) ? recording.activeAt : recording.answeredAt) - sentAt) * 100) / 100;
    return test.expect
      ? this.#driver.drive(unmetExpectations(test.expect, { generation, recording, outcome, elapsed }))
      : [];
  }

  async #deploy(): Promise<Deployment> {
    // Loading one in the middle of a run would be real work, during which a timeout could pass.
    await Promise.all([...Object.values(codecs), loadMultipart].map(async (load) => load()));
    const own = Object.fromEntries((this.#test.env ?? []).map(({ name, value }) => [name, value]));
    const input = { project: withStandIns(this.#project), env: { ...readEnvironment(this.#project.folder), ...own } };
    return (this.#deployment = await Deployment.prepare(this.#runtime, { ...input, estateOptions: { isTest: true } }, [
      'http',
      'schedule',
    ]));
  }

  async #tearDown(): Promise<void> {
    const deployment = this.#deployment;
    if (!deployment) return;
    const log = [...this.recording.log];
    await deployment.close();
    deployment.cancel();
    await deployment.finish(0);
    // What the cancelled runs logged is not the test's doing.
    this.recording.log.splice(0, Infinity, ...log);
  }

  #mask(text: string): string {
    return this.recording.runs.reduce((masked, run) => run.mask(masked), this.#runtime.secrets.mask(text));
  }
}

async function start(deployment: Deployment): Promise<void> {
  await deployment.subscribe();
  await deployment.runStartupFlows();
  await deployment.open();
}

/** A time with no offset is in UTC, so that a test gives the same result on every machine. */
function startOf({ now }: FlowTest): number {
  if (now === undefined) return Date.now();
  return isIsoDate(now) ? Date.parse(/T[\d:.]+$/.test(now) ? `${now}Z` : now.replace(/(?<=T.*[+-]\d\d)$/, ':00')) : NaN;
}

function holdingTime(observer: Observer, clock: Clock): Observer {
  // Combining gives a plain object of bound hooks.
  const hooks = Object.entries(combineObservers([observer, {}]) ?? {}) as [string, (...args: unknown[]) => unknown][];
  return Object.fromEntries(
    hooks.map(([name, hook]) => {
      const holding = (...args: unknown[]) => {
        const result = hook(...args);
        return result instanceof Promise ? clock.hold(result) : result;
      };
      return [name, name === 'io' ? hook : holding];
    }),
  );
}
