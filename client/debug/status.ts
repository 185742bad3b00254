import { commands, Disposable, StatusBarAlignment, ThemeColor, window, type DebugSession } from 'vscode';
import { onEvent, type Sessions } from './sessions.ts';

const refusal = 'The files that you saved cannot run, so the last good version was left running.';

/** Shows where the project listens, and whether what runs is what was saved. */
export function runnerStatus(sessions: Sessions): Disposable {
  const item = window.createStatusBarItem('millrace.runner', StatusBarAlignment.Left, 9);
  item.name = 'Millrace Runner';
  const urls = new WeakMap<DebugSession, readonly string[]>();
  const stale = new WeakSet<DebugSession>();

  function show(): void {
    const ready = [...sessions.all].filter((session) => urls.has(session));
    if (ready.length === 0) return item.hide();
    const all = ready.flatMap((session) => urls.get(session) ?? []);
    const isStale = ready.some((session) => stale.has(session));
    item.text = isStale ? '$(warning) Running the last good version' : `$(pulse) ${all[0] ?? 'Running'}`;
    item.tooltip = isStale ? refusal : ['Millrace is running. Click to see its runs.', ...all].join('\n');
    item.backgroundColor = isStale ? new ThemeColor('statusBarItem.warningBackground') : undefined;
    item.command = isStale ? 'workbench.panel.repl.view.focus' : 'millrace.runs.focus';
    item.show();
  }

  return Disposable.from(
    item,
    sessions.onDidChange(show),
    onEvent('millrace/ready', (ready, session) => {
      urls.set(session, ready.urls);
      stale.delete(session);
      show();
    }),
    onEvent('millrace/reloadRefused', async (_, session) => {
      // With auto-save, each pause in typing may be refused. Once is enough.
      if (stale.has(session)) return;
      stale.add(session);
      show();
      if (await window.showWarningMessage(refusal, 'Show Why'))
        await commands.executeCommand('workbench.panel.repl.view.focus');
    }),
  );
}
