import { DebugSession, Event, Response } from '@vscode/debugadapter';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { messageOf } from '../engine/failure.ts';
import type { MaybePromise } from '../engine/maybe-promise.ts';
import type { CustomEvents } from './protocol.ts';

/** Answers one kind of request with its response's body. What it throws becomes an error response. */
export type RequestHandler = (args: never) => MaybePromise<object | void>;
export type RequestHandlers = Readonly<Record<string, RequestHandler>>;

/** A refusal that the client has been told of in another way, and so need not show. */
export class QuietError extends Error {}

/** DAP's framing, with a table of handlers in place of the library's one method for each request. */
export class Connection extends DebugSession {
  /** What is added to a line or column that counts from 1, to get the client's. */
  readonly base = { line: 0, column: 0 };
  readonly #handlers = new Map<string, RequestHandler>();
  readonly #closed: () => void;

  constructor(closed: () => void) {
    super();
    this.#closed = closed;
  }

  /** Loads the handlers of the adapter's own requests, when the first comes. */
  loadCustom: (() => Promise<RequestHandlers>) | undefined;

  handle(handlers: RequestHandlers): void {
    for (const [command, handler] of Object.entries(handlers)) this.#handlers.set(command, handler);
  }

  notify<Name extends keyof CustomEvents>(event: Name, body: CustomEvents[Name]): void;
  notify(
    event: 'initialized' | 'terminated' | 'exited' | 'stopped' | 'thread' | 'output' | 'breakpoint',
    body?: object,
  ): void;
  notify(event: string, body?: object): void {
    this.sendEvent(new Event(event, body));
  }

  print(category: 'stdout' | 'stderr' | 'console' | 'important', line: string): void {
    this.notify('output', { category, output: `${line}\n` });
  }

  /** The library would exit after 100 ms, before runs have rolled back. */
  override shutdown(): void {
    this.#closed();
  }

  protected override dispatchRequest(request: DebugProtocol.Request): void {
    void this.#answer(request);
  }

  async #answer(request: DebugProtocol.Request): Promise<void> {
    const response: DebugProtocol.Response = new Response(request);
    try {
      if (this.loadCustom && !this.#handlers.has(request.command)) this.handle(await this.loadCustom());
      const handler = this.#handlers.get(request.command);
      if (!handler) throw new Error(`Millrace does not answer "${request.command}" requests here.`);
      response.body = await handler((request.arguments ?? {}) as never);
    } catch (error) {
      response.success = false;
      response.message = messageOf(error);
      response.body = {
        error: {
          id: 1,
          format: response.message,
          showUser: request.command === 'launch' && !(error instanceof QuietError),
        },
      };
    }
    this.sendResponse(response);
  }
}
