import { commands, window, workspace } from 'vscode';
import type { WorkspaceEdit } from 'vscode-languageclient';
import type { SampleParams } from '../../server/protocol.ts';
import type { Feature } from '../feature.ts';

export const paramsFromSample: Feature = (context, server) => {
  async function generate(): Promise<void> {
    const editor = window.activeTextEditor;
    const sample = editor && (await askForSample());
    if (!editor || !sample) return;
    const { document, selection } = editor;
    const { version } = document;
    const params: SampleParams = {
      ...server.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.active),
      sample,
    };
    try {
      const edit = await server.sendRequest<WorkspaceEdit | null>('millrace/paramsFromSample', params);
      const converted = await server.protocol2CodeConverter.asWorkspaceEdit(edit);
      if (converted && document.version === version) await workspace.applyEdit(converted);
    } catch (error) {
      void window.showErrorMessage((error as Error).message);
    }
  }
  context.subscriptions.push(commands.registerCommand('millrace.paramsFromSample', generate));
};

function askForSample(): Thenable<string | undefined> {
  return window.showInputBox({
    title: 'Generate Params from a Sample',
    prompt: 'Paste a JSON or XML body',
    ignoreFocusOut: true,
  });
}
