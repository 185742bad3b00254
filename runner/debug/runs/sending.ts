import { randomUUID } from 'node:crypto';
import { toYaml } from '../../../language/source/yaml-write.ts';
import type { CompiledFlow } from '../../engine/compile-flow.ts';
import { sendRequest, type TestRequest } from '../../testing/requests.ts';
import { masked } from '../masking.ts';
import type { SentAnswer } from '../protocol.ts';
import type { Recorder, TraceListener } from '../recorder.ts';
import type { RunTrace } from '../trace.ts';
import { summaryOf } from './entries.ts';
import { messageIdOf } from './history.ts';
import { responseOf } from './values.ts';

/** How long a message may wait on its queue before the user is told that it does. */
const patience = 5000;

/** Starts a flow as its trigger would, and gives its answer. For a message, that is the answer of its first run. */
export async function sendAndAwait(flow: CompiledFlow, request: TestRequest, recorder: Recorder): Promise<SentAnswer> {
  if (flow.isFaulty) throw new Error(`The flow ${flow.name} has errors, so it is not running.`);
  const id = randomUUID();
  const consumed = Promise.withResolvers<RunTrace | undefined>();
  const stopWaiting = flow.context.runtime.clock.after(patience, () => consumed.resolve(undefined));
  const listener: TraceListener = {
    runStarted: (trace) => messageIdOf(trace) === id && stopWaiting(),
    runEnded: (trace) => messageIdOf(trace) === id && consumed.resolve(trace),
  };
  recorder.listeners = [...recorder.listeners, listener];
  try {
    const outcome = await sendRequest(flow, request, id);
    return await answerOf(outcome ? recorder.threadOf(outcome.frame).trace : await consumed.promise);
  } finally {
    stopWaiting();
    recorder.listeners = recorder.listeners.filter((each) => each !== listener);
  }
}

async function answerOf(trace: RunTrace | undefined): Promise<SentAnswer> {
  if (!trace?.outcome) return { summary: 'The message is on its queue. Its run will be in the Runs view.', text: '' };
  const text = toYaml(masked(await responseOf(trace.outcome), trace.frame.run));
  return { summary: `${trace.name}: ${summaryOf(trace)}`, text };
}
