import { DiagnosticSeverity, DiagnosticTag, type Diagnostic as LspDiagnostic } from 'vscode-languageserver/node';
import type { Diagnostic, Severity } from '../../language/diagnostic.ts';
import { isXmlPath } from '../../language/enactor/recognise.ts';
import type { Project } from '../../language/project/project.ts';
import { diagnosticsByFile, diagnosticsOfFile } from '../../language/rules/check.ts';
import { estateContextOf } from '../enactor/context.ts';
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

export function diagnosticsOf(project: Project, path: string): readonly Diagnostic[] {
  const file = project.files.find((each) => each.path === path);
  if (file) return diagnosticsOfFile(project, file);
  return (
    diagnosticsByFile(project)
      .entries()
      .find(([each]) => each.path === path)?.[1] ?? []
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
  const edited = new Set<string>();

  function publish(path: string, all: readonly Diagnostic[]): void {
    const document = workspace.document(path)!;
    const before = shown.get(path);
    shown.set(path, { document, diagnostics: all });
    if (!isNews(document, all, before)) return;
    void connection.sendDiagnostics({
      uri: document.uri,
      ...(document.version !== null && { version: document.version }),
      diagnostics: all.map((diagnostic) => asLspDiagnostic(document, diagnostic)),
    });
  }

  function clearGone(): void {
    for (const [path, { document }] of shown) {
      if (isXmlPath(path) ? estateContextOf(workspace, path) : workspace.document(path)) continue;
      shown.delete(path);
      void connection.sendDiagnostics({ uri: document.uri, diagnostics: [] });
    }
  }

  /** The edited files come first, then one project a turn, so that requests are answered in between. */
  function publishNext(): void {
    const [path] = edited;
    if (path !== undefined) {
      edited.delete(path);
      schedule();
      const context = workspace.contextOf(path);
      return context && publish(path, diagnosticsOfFile(context.project, context.file));
    }
    const project = workspace.projects().find((each) => !published.has(each));
    if (!project) return clearGone();
    published.add(project);
    schedule();
    for (const [file, all] of diagnosticsByFile(project)) publish(file.path, all);
  }

  const schedule = whenQuiet(() => {
    try {
      publishNext();
    } catch (error) {
      connection.console.error(`A project could not be checked: ${(error as Error).stack}`);
    }
  });
  workspace.onDidChange((path) => {
    if (path !== undefined && workspace.document(path)?.isOpen) edited.add(path);
    schedule();
  });
};

function isNews(document: Document, now: readonly Diagnostic[], before: Shown | undefined): boolean {
  const then = before?.diagnostics ?? [];
  if (document !== before?.document) return document.isOpen || now.length + then.length > 0;
  if (now === then) return false;
  return now.length !== then.length || now.some((diagnostic, index) => !isSame(diagnostic, then[index]!));
}

function isSame(a: Diagnostic, b: Diagnostic): boolean {
  return a.start === b.start && a.end === b.end && a.code === b.code && a.message === b.message;
}
