import type { AnswerTo, ParamsOf } from '../../../server/diagram/protocol.ts';
import type { Options, Question, ToHost } from '../messages.ts';

/** What VS Code keeps for the page while the window reloads. */
interface Saved {
  readonly format: 1;
  readonly options: Options;
}

declare function acquireVsCodeApi(): {
  postMessage(message: ToHost): void;
  getState(): Saved | undefined;
  setState(state: Saved): void;
};

const api = acquireVsCodeApi();
const waiting = new Map<number, (answer: never) => void>();
let lastId = 0;

export const post = (message: ToHost) => api.postMessage(message);
export const savedOptions = (): Options => api.getState()?.options ?? {};
export const saveOptions = (options: Options) => api.setState({ format: 1, options });

/** Asks the language server about this diagram. */
export function ask<Name extends Question>(question: Name, params: ParamsOf<Name>): Promise<AnswerTo<Name>> {
  const id = ++lastId;
  post({ type: 'ask', id, question, params });
  return new Promise((resolve) => waiting.set(id, resolve));
}

export function answered(id: number, answer: unknown): void {
  waiting.get(id)?.(answer as never);
  waiting.delete(id);
}
