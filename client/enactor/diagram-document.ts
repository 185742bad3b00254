import { window, type TextDocument, type Uri } from 'vscode';

/** The namespace is declared near the top, so a long file costs no more than a short one. */
export function looksLikeDiagram(document: TextDocument): boolean {
  if (document.languageId !== 'xml' || document.uri.scheme !== 'file') return false;
  const head = document.getText(document.lineAt(0).range.with({ end: document.positionAt(20_000) }));
  return head.includes('http://www.enactor.com/core') && !head.includes('coreProperties');
}

export function activeDiagram(): Uri | undefined {
  const document = window.activeTextEditor?.document;
  return document && looksLikeDiagram(document) ? document.uri : undefined;
}
