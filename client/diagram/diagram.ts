import { commands, Uri, ViewColumn, window } from 'vscode';
import type { Feature } from '../feature.ts';
import { viewType } from './active-picture.ts';
import { pageFor } from './page.ts';
import { Panel } from './panel.ts';
import { Running } from './running.ts';

export const diagram: Feature = (context, server) => {
  const folder = Uri.joinPath(context.extensionUri, 'dist', 'webview');
  const running = new Running();
  const panels = new Set<Panel>();
  context.subscriptions.push(
    running,
    server.onNotification('millrace/diagram/changed', () => panels.forEach((panel) => panel.redraw())),
    window.registerCustomEditorProvider(
      viewType,
      {
        resolveCustomTextEditor(document, view) {
          const panel = new Panel(document.uri, view, server, running);
          panels.add(panel);
          view.onDidDispose(() => panels.delete(panel));
          view.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
          view.webview.html = pageFor(view.webview, folder);
        },
      },
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
    commands.registerCommand('millrace.openDiagram', openBeside),
  );
};

async function openBeside(uri = window.activeTextEditor?.document.uri): Promise<unknown> {
  if (!uri) return window.showInformationMessage('Open a flow file, millrace.yaml or an Enactor diagram first.');
  await window.showTextDocument(uri, { preview: false });
  return commands.executeCommand('vscode.openWith', uri, viewType, {
    viewColumn: ViewColumn.Beside,
    preserveFocus: true,
  });
}
