import { commands, debug, DebugStackFrame, Disposable, EventEmitter, Location, SourceBreakpoint, Uri } from 'vscode';
import type { DebugProtocol } from '@vscode/debugprotocol';
import type { Spot } from '../../language/graph/places.ts';
import type { Activity, Line, RunPath } from '../../runner/debug/protocol.ts';
import { leavePicture } from './active-picture.ts';
import type { Overlay } from './messages.ts';
import { positionOf, spotOf } from './text-editor.ts';

const located = <T extends Line>(step: T) => ({ ...step, file: Uri.file(step.file).toString(), column: 0 });

const resuming = new Set(['launch', 'continue', 'next', 'stepIn', 'stepOut']);

/** What the debugger knows, for every diagram to show. */
export class Running implements Disposable {
  readonly #changed = new EventEmitter<Partial<Overlay>>();
  readonly onDidChange = this.#changed.event;
  overlay: Partial<Overlay> = { breakpoints: breakpoints() };

  /** VS Code names the frame in focus only by its id, so the adapter's answers are read as they pass. */
  readonly #frames = new Map<number, Spot>();

  readonly #listeners = Disposable.from(
    this.#changed,
    debug.onDidChangeBreakpoints(() => this.#set({ breakpoints: breakpoints() })),
    debug.onDidChangeActiveStackItem(() => this.#followStop()),
    debug.registerDebugAdapterTrackerFactory('millrace', {
      createDebugAdapterTracker: () => ({ onDidSendMessage: (message) => this.#note(message) }),
    }),
    debug.onDidReceiveDebugSessionCustomEvent(({ session, event, body }) => {
      if (session.type !== 'millrace' || event !== 'millrace/activity') return;
      const activity = body as Activity;
      this.#set({ activity: { ...activity, steps: activity.steps.map(located) } });
    }),
    debug.onDidTerminateDebugSession(({ type }) => type === 'millrace' && this.#set({ activity: null, paused: null })),
    commands.registerCommand('millrace.diagram.showRun', (run?: RunPath) =>
      this.#set({ run: run ? { ...run, steps: run.steps.map(located) } : null }),
    ),
  );

  dispose(): void {
    this.#listeners.dispose();
  }

  #note({ type, event, command, body }: DebugProtocol.Response & DebugProtocol.Event): void {
    if (event === 'stopped') leavePicture();
    if (type !== 'response') return;
    if (resuming.has(command)) this.#frames.clear();
    else if (command !== 'stackTrace') return;
    for (const { id, source, line } of (body?.stackFrames ?? []) as DebugProtocol.StackFrame[]) {
      if (source?.path) this.#frames.set(id, located({ file: source.path, line: line - 1 }));
    }
    this.#followStop();
  }

  #followStop(): void {
    const item = debug.activeStackItem;
    const isOurs = item instanceof DebugStackFrame && item.session.type === 'millrace';
    const paused = (isOurs && this.#frames.get(item.frameId)) || null;
    if (paused !== this.overlay.paused) this.#set({ paused });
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
