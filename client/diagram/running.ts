import { commands, debug, DebugStackFrame, Disposable, EventEmitter, Location, SourceBreakpoint, Uri } from 'vscode';
import type { DebugProtocol } from '@vscode/debugprotocol';
import type { Spot } from '../../language/graph/places.ts';
import type { Activity, Overlay, RunPath } from './messages.ts';
import { positionOf, spotOf } from './text-editor.ts';

/** How the runner names a step: by a path on disk, and a line counted from 0. */
interface Line {
  readonly file: string;
  readonly line: number;
}
type FromRunner<T extends { steps: readonly Spot[] }> = Omit<T, 'steps'> & {
  steps: (Omit<T['steps'][number], 'column'> & Line)[];
};

const located = <T extends Line>(step: T) => ({ ...step, file: Uri.file(step.file).toString(), column: 0 });

/** What the debugger knows, for every diagram to show. */
export class Running implements Disposable {
  readonly #changed = new EventEmitter<Partial<Overlay>>();
  readonly onDidChange = this.#changed.event;
  overlay: Partial<Overlay> = { breakpoints: breakpoints() };

  readonly #listeners = Disposable.from(
    this.#changed,
    debug.onDidChangeBreakpoints(() => this.#set({ breakpoints: breakpoints() })),
    debug.onDidChangeActiveStackItem(() => this.#followStop()),
    debug.onDidReceiveDebugSessionCustomEvent(({ session, event, body }) => {
      if (session.type !== 'millrace' || event !== 'millrace/activity') return;
      const activity = body as FromRunner<Activity>;
      this.#set({ activity: { ...activity, steps: activity.steps.map(located) } });
    }),
    debug.onDidTerminateDebugSession(({ type }) => type === 'millrace' && this.#set({ activity: null, paused: null })),
    commands.registerCommand('millrace.diagram.showRun', (run?: FromRunner<RunPath>) =>
      this.#set({ run: run ? { ...run, steps: run.steps.map(located) } : null }),
    ),
  );

  dispose(): void {
    this.#listeners.dispose();
  }

  async #followStop(): Promise<void> {
    const item = debug.activeStackItem;
    if (!(item instanceof DebugStackFrame) || item.session.type !== 'millrace') return this.#set({ paused: null });
    // The run may have gone on, or ended, before the request arrives.
    const trace: DebugProtocol.StackTraceResponse['body'] | undefined = await item.session
      .customRequest('stackTrace', { threadId: item.threadId })
      .then(undefined, () => undefined);
    const frame = trace?.stackFrames.find(({ id }) => id === item.frameId) ?? trace?.stackFrames[0];
    if (debug.activeStackItem !== item) return;
    this.#set({ paused: frame?.source?.path ? located({ file: frame.source.path, line: frame.line - 1 }) : null });
  }

  #set(change: Partial<Overlay>): void {
    this.overlay = { ...this.overlay, ...change };
    this.#changed.fire(change);
  }
}

const inSource = () => debug.breakpoints.filter((each) => each instanceof SourceBreakpoint);
const spotOfBreakpoint = ({ location }: SourceBreakpoint) => spotOf(location.uri, location.range.start);

function breakpoints(): Spot[] {
  return inSource().map(spotOfBreakpoint);
}

/** Removes the breakpoints that a node has, or gives it one if it has none. */
export function toggleBreakpoint(spot: Spot, present: readonly Spot[]): void {
  if (present.length === 0) {
    return debug.addBreakpoints([
      new SourceBreakpoint(new Location(Uri.parse(spot.file), positionOf({ ...spot, column: 0 }))),
    ]);
  }
  const isPresent = ({ file, line }: Spot) => present.some((each) => each.file === file && each.line === line);
  debug.removeBreakpoints(inSource().filter((each) => isPresent(spotOfBreakpoint(each))));
}
