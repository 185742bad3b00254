import { QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { Output, TracedHop, TracedRoute } from '../../server/enactor/protocol.ts';

interface Row extends QuickPickItem {
  readonly hop?: TracedHop;
}

/** Lists each hop from an output. Picking one goes to its connection. */
export async function traceRoute(server: LanguageClient): Promise<void> {
  const editor = window.activeTextEditor;
  if (!editor) return;
  const position = server.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
  const outputs = (await server.sendRequest<Output[]>('millrace/outputs', position)).map((output) => ({
    output,
    label: `${output.application}.${output.name}`,
  }));
  if (outputs.length === 0)
    return void window.showInformationMessage('There is no Enactor application with an output here.');
  const from =
    outputs.length === 1
      ? outputs[0]
      : await window.showQuickPick(outputs, { placeHolder: 'The output to trace from' });
  if (!from) return;

  const routes = await server.sendRequest<TracedRoute[]>('millrace/traceRoute', {
    uri: position.textDocument.uri,
    ...from.output,
  });
  if (routes.length === 0) return void window.showInformationMessage(`No connection leads from ${from.label}.`);
  const options = {
    title: `Route from ${from.label}`,
    placeHolder: 'Pick a hop to go to its connection',
    matchOnDescription: true,
  };
  const { hop } = (await window.showQuickPick(routes.flatMap(rowsOf), options)) ?? {};
  if (!hop) return;
  const { uri, range } = server.protocol2CodeConverter.asLocation(hop.location);
  await window.showTextDocument(uri, { selection: range });
}

function rowsOf({ device, hops }: TracedRoute): Row[] {
  return [
    { label: `from ${device}`, kind: QuickPickItemKind.Separator },
    ...hops.map((hop) => ({
      hop,
      label: `$(${hop.ending ? 'debug-stop' : 'arrow-down'}) ${hop.depth + 1}. ${hop.title}`,
      description: hop.detail,
      ...(hop.ending && { detail: hop.ending }),
    })),
  ];
}
