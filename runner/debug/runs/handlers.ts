import type { Generation } from '../../engine/generation.ts';
import type { CustomRequests } from '../protocol.ts';
import type { Recorder } from '../recorder.ts';
import { entriesUnder, pathOf, valueText } from './entries.ts';
import type { History } from './history.ts';
import { repeatedRequest, writtenRequest } from './requests.ts';
import { sendAndAwait } from './sending.ts';

type Handlers = {
  [Name in keyof CustomRequests]: (
    ...args: Parameters<CustomRequests[Name]>
  ) => Promise<ReturnType<CustomRequests[Name]>>;
};

/** `running` gives the current generation, once the runner has started. */
export function runHandlers(history: History, recorder: Recorder, running: () => Promise<Generation>): Handlers {
  async function flowNamed(name: string) {
    const flow = (await running()).flows.get(name);
    if (!flow) throw new Error(`The version that is running has no flow named ${name}. Save its file, with no errors.`);
    return flow;
  }
  return {
    'millrace/runs': async ({ key }) => ({ entries: await entriesUnder(history, key) }),
    'millrace/runValue': async (key) => ({ text: await valueText(history, key) }),
    'millrace/runPath': async ({ run }) => pathOf(history.trace(run)),
    'millrace/runAgain': async ({ run }) => {
      const { frame } = history.trace(run);
      return sendAndAwait(await flowNamed(frame.flow.name), repeatedRequest(frame.run.request), recorder);
    },
    'millrace/runAsTest': async ({ run }) =>
      (await import('./save-as-test.ts')).saveAsTest(history.trace(run), history),
    'millrace/send': async ({ flow, request }) =>
      sendAndAwait(await flowNamed(flow), writtenRequest(request), recorder),
  };
}
