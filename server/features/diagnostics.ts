import { DiagnosticSeverity, DiagnosticTag, type Diagnostic as LspDiagnostic } from 'vscode-languageserver/node';
import type { Diagnostic, Severity } from '../../language/diagnostic.ts';
import type { Project } from '../../language/project/project.ts';
import { diagnosticsByFile } from '../../language/rules/check.ts';
import type { Feature } from '../feature.ts';
import type { Document } from '../workspace/document.ts';
import { whenQuiet } from '../workspace/when-quiet.ts';

const severities: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

/** The editor fades what these point at. */
const needless = new Set(['unused', 'unreachable-step', 'shadowed-handler']);

/** The rules keep their results, so asking again is cheap. */
export function diagnosticsOf(project: Project, path: string): readonly Diagnostic[] {
  return (
    diagnosticsByFile(project)
      .entries()
      .find(([file]) => file.path === path)?.[1] ?? []
  );
}

export function asLspDiagnostic(document: Document, diagnostic: Diagnostic): LspDiagnostic {
  const { code, message, severity } = diagnostic;
  const tags = needless.has(code) ? { tags: [DiagnosticTag.Unnecessary] } : {};
  return {
    range: document.rangeOf(diagnostic),
    severity: severities[severity],
    source: 'millrace',
    code,
    message,
    ...tags,
  };
}

interface Shown {
  readonly document: Document;
  readonly diagnostics: readonly Diagnostic[];
}

/** Pushes the diagnostics of each file that was edited, and of each other one whose diagnostics changed. */
export const diagnostics: Feature = ({ connection, workspace }) => {
  const shown = new Map<string, Shown>();
  const published = new WeakSet<Project>();

  function publish({ document, diagnostics: all }: Shown): void {
    void connection.sendDiagnostics({
      uri: document.uri,
      ...(document.version !== null && { version: document.version }),
      diagnostics: all.map((diagnostic) => asLspDiagnostic(document, diagnostic)),
    });
  }

  function publishProject(project: Project): void {
    published.add(project);
    for (const [{ path }, all] of diagnosticsByFile(project)) {
      const next = { document: workspace.document(path)!, diagnostics: all };
      if (isNews(next, shown.get(path))) publish(next);
      shown.set(path, next);
    }
  }

  function clearGone(): void {
    for (const [path, { document }] of shown) {
      if (workspace.document(path)) continue;
      shown.delete(path);
      void connection.sendDiagnostics({ uri: document.uri, diagnostics: [] });
    }
  }

  // One project a turn, so that requests are answered while a large workspace is checked.
  const schedule = whenQuiet(() => {
    const project = workspace.projects().find((each) => !published.has(each));
    if (!project) return clearGone();
    schedule();
    try {
      publishProject(project);
    } catch (error) {
      connection.console.error(`${project.folder} could not be checked: ${(error as Error).stack}`);
    }
  });
  workspace.onDidChange(schedule);
};

function isNews({ document, diagnostics: now }: Shown, before: Shown | undefined): boolean {
  const then = before?.diagnostics ?? [];
  if (document !== before?.document) return document.isOpen || now.length + then.length > 0;
  if (now === then) return false;
  return now.length !== then.length || now.some((diagnostic, index) => !isSame(diagnostic, then[index]!));
}

function isSame(a: Diagnostic, b: Diagnostic): boolean {
  return a.start === b.start && a.end === b.end && a.code === b.code && a.message === b.message;
}
