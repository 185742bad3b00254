import { spawn, type ChildProcess } from 'node:child_process';
import type { ExtensionContext } from 'vscode';
import type { BrowseRequest, QueueAddress, WatchMessage, WatchState } from '../../runner/cli/queue/protocol.ts';
import { cliCommand } from '../cli-command.ts';
import { flagsOf, type Target } from './target.ts';

export type Browsed = Omit<Extract<WatchMessage, { ticket: number }>, 'ticket'>;

const keptOfErrors = 1000;

/** One `millrace queue watch`. It ends by itself if the editor does, since its channel closes. */
export class WatchProcess {
  readonly target: Target;
  readonly #child: ChildProcess;
  readonly #waiting = new Map<number, (answer: Browsed) => void>();
  #tickets = 0;
  #isDisposed = false;

  constructor(context: ExtensionContext, target: Target, show: (state: WatchState) => void) {
    this.target = target;
    const { command, args, env } = cliCommand(context, 'queue', 'watch', ...flagsOf(target));
    this.#child = spawn(command, args, { env, stdio: ['ignore', 'ignore', 'pipe', 'ipc'], windowsHide: true });
    let errors = '';
    this.#child.stderr?.setEncoding('utf8').on('data', (text) => (errors = (errors + text).slice(-keptOfErrors)));
    this.#child.on('error', ({ message }) => (errors = message));
    this.#child.on('message', (message: WatchMessage) => {
      if ('ticket' in message) this.#waiting.get(message.ticket)?.(message);
      else if (!this.#isDisposed) show(message.state);
    });
    this.#child.on('close', () => {
      for (const answer of this.#waiting.values()) answer({ messages: [] });
      if (!this.#isDisposed) show({ connectors: [], problem: `Watching stopped. Refresh to start again. ${errors}` });
    });
  }

  async browse({ connector, name }: QueueAddress, limit: number): Promise<Browsed> {
    if (!this.#child.connected) return { messages: [] };
    const request: BrowseRequest = { ticket: this.#tickets++, connector, name, limit };
    const answer = new Promise<Browsed>((resolve) => this.#waiting.set(request.ticket, resolve));
    this.#child.send(request);
    return answer.finally(() => this.#waiting.delete(request.ticket));
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#child.kill();
  }
}
