import { CodeActionKind, type CodeAction } from 'vscode-languageserver/node';
import { inFile, type Feature } from '../feature.ts';
import { workspaceEdit } from '../workspace/edits.ts';
import { asLspDiagnostic, diagnosticsOf } from './diagnostics.ts';

export const codeActions: Feature = (server) => {
  server.connection.onCodeAction(
    inFile(server, ({ document, file, project }, { range }) => {
      const { start, end } = document.spanOf(range);
      const touched = diagnosticsOf(project, file.path).filter((each) => each.start <= end && start <= each.end);
      return touched.flatMap((diagnostic) =>
        (diagnostic.fixes?.() ?? []).map(({ title, edits }, index, all): CodeAction => ({
          title,
          kind: CodeActionKind.QuickFix,
          diagnostics: [asLspDiagnostic(document, diagnostic)],
          // The last fix of anything but an error only silences it.
          isPreferred: index === 0 && (diagnostic.severity === 'error' || all.length > 1),
          edit: workspaceEdit(
            server,
            edits.map((edit) => ({ ...edit, file: edit.file ?? file.path })),
          ),
        })),
      );
    }),
  );
  return { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] } };
};
