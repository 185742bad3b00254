import { CodeActionKind, type CodeAction } from 'vscode-languageserver/node';
import { estateContextOf } from '../enactor/context.ts';
import type { Feature } from '../feature.ts';
import { workspaceEdit } from '../workspace/edits.ts';
import { asLspDiagnostic, diagnosticsOf } from './diagnostics.ts';

export const codeActions: Feature = (server) => {
  server.connection.onCodeAction(({ textDocument: { uri }, range }) => {
    const context = server.workspace.contextOf(uri) ?? estateContextOf(server.workspace, uri);
    if (!context) return null;
    const { document, project } = context;
    const { start, end } = document.spanOf(range);
    const touched = diagnosticsOf(project, document.path).filter((each) => each.start <= end && start <= each.end);
    return touched.flatMap((diagnostic) =>
      (diagnostic.fixes?.() ?? []).map(({ title, edits }, index): CodeAction => ({
        title,
        kind: CodeActionKind.QuickFix,
        diagnostics: [asLspDiagnostic(document, diagnostic)],
        // A fix that only silences a finding is never applied unasked.
        isPreferred: index === 0 && !title.startsWith('Ignore '),
        edit: workspaceEdit(
          server,
          edits.map((edit) => ({ ...edit, file: edit.file ?? document.path })),
        ),
      })),
    );
  });
  return { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] } };
};
