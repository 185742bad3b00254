import { DiagnosticSeverity, languages, StatusBarAlignment, window } from 'vscode';
import type { Feature } from '../feature.ts';

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Counts the errors and warnings of all projects in the status bar. A click opens the list. */
export const problemCount: Feature = (context, server) => {
  const item = window.createStatusBarItem('millrace.problems', StatusBarAlignment.Left, 11);
  item.name = 'Millrace Problems';
  item.command = 'workbench.panel.markers.view.focus';
  item.tooltip = 'Millrace: show the list of problems';

  function show(): void {
    const all = Array.from(server.diagnostics ?? [], ([, diagnostics]) => diagnostics).flat();
    const countOf = (wanted: DiagnosticSeverity) => all.filter(({ severity }) => severity === wanted).length;
    const [errors, warnings] = [countOf(DiagnosticSeverity.Error), countOf(DiagnosticSeverity.Warning)];
    const parts = [errors > 0 && counted(errors, 'error'), warnings > 0 && counted(warnings, 'warning')].filter(
      Boolean,
    );
    const icon = errors > 0 ? 'error' : warnings > 0 ? 'warning' : 'check';
    item.text = `$(${icon}) Millrace${parts.length > 0 ? `: ${parts.join(', ')}` : ''}`;
    if (server.isRunning()) item.show();
  }

  context.subscriptions.push(item, server.onDidChangeState(show), languages.onDidChangeDiagnostics(show));
};
