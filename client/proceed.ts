import { basename } from 'node:path';
import { commands, Position, Selection, Uri, window } from 'vscode';
import type { Finding } from '../runner/host/finding.ts';

const mostListed = 8;

/** Lists what stands in the way, and offers Go to Configuration and, where that is allowed, Proceed. */
export async function askToProceed(
  headline: string,
  findings: readonly Finding[],
  canProceed: boolean,
): Promise<boolean> {
  const lines = findings.slice(0, mostListed).map(({ file, line, message }) => `${basename(file)}:${line}  ${message}`);
  if (findings.length > mostListed) lines.push(`…and ${findings.length - mostListed} more.`);
  const choices = ['Go to Configuration', ...(canProceed ? ['Proceed'] : [])];
  const choice = await window.showWarningMessage(headline, { modal: true, detail: lines.join('\n') }, ...choices);
  const first = findings.find(({ severity }) => severity === 'error') ?? findings[0];
  if (choice === choices[0] && first) {
    await commands.executeCommand('workbench.panel.markers.view.focus');
    await showFinding(first);
  }
  return choice === 'Proceed';
}

export async function showFinding({ file, line, column }: Finding): Promise<void> {
  const position = new Position(line - 1, column - 1);
  await window.showTextDocument(Uri.file(file), { selection: new Selection(position, position) });
}
