import { debug, Disposable, EventEmitter, Uri, workspace, type DebugSession } from 'vscode';
import type { CustomEvents, CustomRequests } from '../../runner/debug/protocol.ts';

export function ask<Name extends keyof CustomRequests>(
  session: DebugSession,
  request: Name,
  args: Parameters<CustomRequests[Name]>[0],
): Promise<ReturnType<CustomRequests[Name]>> {
  return Promise.resolve(session.customRequest(request, args));
}

export function onEvent<Name extends keyof CustomEvents>(
  name: Name,
  listener: (body: CustomEvents[Name], session: DebugSession) => unknown,
): Disposable {
  return debug.onDidReceiveDebugSessionCustomEvent(({ event, body, session }) => {
    if (event === name) listener(body, session);
  });
}

/** The sessions that run a project, as opposed to its tests. */
export class Sessions implements Disposable {
  readonly all = new Set<DebugSession>();
  readonly #changed = new EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #listeners = Disposable.from(
    this.#changed,
    debug.onDidStartDebugSession((session) => {
      if (session.type !== 'millrace' || session.configuration.tests) return;
      this.all.add(session);
      this.#changed.fire();
    }),
    debug.onDidTerminateDebugSession((session) => this.all.delete(session) && this.#changed.fire()),
  );

  /** `project` holds the URIs of its folder and files. */
  of(project: readonly string[]): DebugSession | undefined {
    const paths = project.map((uri) => Uri.parse(uri).fsPath);
    return [...this.all].find(({ configuration }) => paths.includes(Uri.file(configuration.program).fsPath));
  }

  /** Gives nothing if it did not start. The user has then been told why. */
  async start(file: Uri, noDebug: boolean): Promise<DebugSession | undefined> {
    const launch = { type: 'millrace', request: 'launch', name: 'Millrace', program: file.fsPath };
    await debug.startDebugging(workspace.getWorkspaceFolder(file), launch, { noDebug });
    return this.of([file.toString()]);
  }

  dispose(): void {
    this.#listeners.dispose();
  }
}
