import {
  commands,
  Disposable,
  EventEmitter,
  Range,
  ThemeColor,
  ThemeIcon,
  type TreeItem,
  TreeItemCollapsibleState,
  Uri,
  window,
  type DebugSession,
} from 'vscode';
import type { Activity, RunEntry, RunState } from '../../runner/debug/protocol.ts';
import type { Readouts } from '../debug/readouts.ts';
import { ask, onEvent, type Sessions } from '../debug/sessions.ts';
import { saveAsTest } from './save-as-test.ts';

interface Row extends RunEntry {
  readonly session: DebugSession;
  /** A run also stands under the step that published its message, so a row is known by the way to it. */
  readonly id: string;
  /** The labels from its run down. */
  readonly title: string;
}

const icons: Record<RunState, ThemeIcon> = {
  running: new ThemeIcon('debug-stackframe', new ThemeColor('debugIcon.breakpointCurrentStackframeForeground')),
  succeeded: new ThemeIcon('pass', new ThemeColor('testing.iconPassed')),
  failed: new ThemeIcon('error', new ThemeColor('testing.iconFailed')),
  skipped: new ThemeIcon('debug-step-over', new ThemeColor('testing.iconSkipped')),
};
const valueIcons: Record<string, string> = {
  Request: 'arrow-right',
  Input: 'arrow-right',
  Response: 'arrow-left',
  Output: 'arrow-left',
  Set: 'symbol-variable',
  Error: 'warning',
};

/** The recent runs of the projects that are running. */
export function runsView(sessions: Sessions, readouts: Readouts): Disposable {
  const changed = new EventEmitter<void>();
  let runs: Row[] = [];
  let steps: Activity['steps'] = [];
  let shown = '';
  const view = window.createTreeView<Row>('millrace.runs', {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: itemOf,
      getChildren: (row) => (row ? rowsUnder(row.session, row) : runs),
    },
  });

  /** VS Code drops a click that lands during a refresh, so it is made only when needed, with the runs at hand. */
  async function refresh(): Promise<void> {
    if (!view.visible) return;
    runs = (await Promise.all([...sessions.all].map((each) => rowsUnder(each)))).flat();
    const latest = JSON.stringify([runs.map(({ id, description }) => [id, description]), steps]);
    if (latest !== shown) changed.fire();
    shown = latest;
  }

  async function open({ session, key, place, title }: Row): Promise<void> {
    const options = { preserveFocus: true, preview: true };
    if (place) {
      const file = Uri.file(place.file);
      const { viewColumn } =
        window.visibleTextEditors.find(({ document }) => document.uri.fsPath === file.fsPath) ?? {};
      const selection = new Range(place.line, 0, place.line, 0);
      return void (await window.showTextDocument(file, { ...options, selection, viewColumn }));
    }
    const { text } = await ask(session, 'millrace/runValue', key);
    await window.showTextDocument(readouts.write(title, text), options);
  }

  async function runAgain({ session, key }: Row): Promise<void> {
    window.setStatusBarMessage((await ask(session, 'millrace/runAgain', key)).summary, 5000);
  }

  return Disposable.from(
    changed,
    view,
    view.onDidChangeVisibility(refresh),
    onEvent('millrace/activity', (activity) => {
      steps = activity.steps;
      void refresh();
    }),
    sessions.onDidChange(() => {
      void commands.executeCommand('setContext', 'millrace.isRunning', sessions.all.size > 0);
      void showInDiagram(undefined);
      void refresh();
    }),
    view.onDidChangeSelection(({ selection: [row] }) => showInDiagram(row)),
    commands.registerCommand('millrace.runs.open', open),
    commands.registerCommand('millrace.runs.again', runAgain),
    commands.registerCommand('millrace.runs.saveAsTest', ({ session, key }: Row) => saveAsTest(session, key)),
  );
}

async function rowsUnder(session: DebugSession, parent?: Row): Promise<Row[]> {
  // By now the session may have ended, or the run been forgotten. The next refresh takes the row away.
  const { entries } = await ask(session, 'millrace/runs', { key: parent?.key }).catch(() => ({ entries: [] }));
  return entries.map((entry) => ({
    ...entry,
    session,
    id: `${parent?.id ?? session.id} ${Object.values(entry.key)}`,
    title: isRun(entry) ? entry.label : `${parent?.title} › ${entry.label}`,
  }));
}

function isRun({ key }: RunEntry): boolean {
  return key.step === undefined && key.value === undefined;
}

function itemOf(row: Row): TreeItem {
  const { id, label, description, state } = row;
  const opens = state !== undefined && state !== 'skipped';
  return {
    id,
    label,
    description,
    tooltip: `${label}: ${description}`,
    collapsibleState: opens ? TreeItemCollapsibleState.Collapsed : TreeItemCollapsibleState.None,
    iconPath: state ? icons[state] : new ThemeIcon(valueIcons[label] ?? 'history'),
    contextValue: isRun(row) ? 'run' : undefined,
    // A run opens nothing, so that a diagram that shows its path stays in view.
    command: isRun(row) ? undefined : { title: 'Open', command: 'millrace.runs.open', arguments: [row] },
  };
}

async function showInDiagram(row: Row | undefined): Promise<void> {
  const path = row && (await ask(row.session, 'millrace/runPath', row.key).catch(() => undefined));
  await commands.executeCommand('millrace.diagram.showRun', path);
}
