import { Disposable, workspace, type TextDocument } from 'vscode';
import { looksLikeDiagram } from '../enactor/diagram-document.ts';

const isOurs = (document: TextDocument) => document.languageId === 'millrace' || looksLikeDiagram(document);

/** Any XML file activates the extension. If that is all there is, this waits for a flow or a diagram to turn up. */
export function whenNeeded(start: () => unknown): Disposable {
  let hasStarted = false;
  const startIf = (isNeeded: boolean) => {
    if (isNeeded && !hasStarted) start();
    hasStarted ||= isNeeded;
  };
  const { textDocuments } = workspace;
  startIf(textDocuments.some(isOurs) || !textDocuments.some(({ languageId }) => languageId === 'xml'));
  if (hasStarted) return Disposable.from();
  void workspace
    .findFiles('**/{millrace,*.flow}.{yaml,yml}', '**/node_modules/**', 1)
    .then(({ length }) => startIf(length > 0));
  const consider = (document: TextDocument) => startIf(!hasStarted && isOurs(document));
  return Disposable.from(workspace.onDidOpenTextDocument(consider), workspace.onDidSaveTextDocument(consider));
}
