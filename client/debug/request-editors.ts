import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import {
  CodeLens,
  commands,
  Disposable,
  languages,
  Range,
  Uri,
  ViewColumn,
  window,
  workspace,
  WorkspaceEdit,
  type ExtensionContext,
  type TextDocument,
} from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { SampleRequestParams } from '../../server/running/protocol.ts';
import { flowsOf } from './lenses.ts';
import { readoutScheme, type Readouts } from './readouts.ts';
import { ask, type Sessions } from './sessions.ts';

interface Target {
  /** The URI of the flow's file. */
  readonly file: string;
  readonly flow: string;
}

const stateKey = (request: Uri) => `millrace.request ${request.fsPath}`;

/** Each flow's request is a file in the editor's own storage, so that edits last and stay out of the project. */
export class RequestEditors implements Disposable {
  readonly #context: ExtensionContext;
  readonly #server: LanguageClient;
  readonly #sessions: Sessions;
  readonly #readouts: Readouts;
  readonly #listeners = Disposable.from(
    commands.registerCommand('millrace.sendRequest', (file?: Uri, flow?: string) =>
      file && flow ? this.#open({ file: file.toString(), flow }) : this.#openAtCursor(),
    ),
    commands.registerCommand('millrace.request.send', (uri?: Uri) => this.#on(uri, this.#send)),
    commands.registerCommand('millrace.request.reset', (uri?: Uri) => this.#on(uri, this.#reset)),
    languages.registerCodeLensProvider(
      { scheme: 'file', pattern: '**/*.millrace-request.yaml' },
      {
        provideCodeLenses: ({ uri }) =>
          [
            { title: '$(play) Send', command: 'millrace.request.send' },
            { title: 'Reset to Sample', command: 'millrace.request.reset' },
          ].map((command) => new CodeLens(new Range(0, 0, 0, 0), { ...command, arguments: [uri] })),
      },
    ),
  );

  constructor(context: ExtensionContext, server: LanguageClient, sessions: Sessions, readouts: Readouts) {
    this.#context = context;
    this.#server = server;
    this.#sessions = sessions;
    this.#readouts = readouts;
  }

  dispose(): void {
    this.#listeners.dispose();
  }

  async #openAtCursor(): Promise<void> {
    const editor = window.activeTextEditor;
    if (!editor) return;
    const { flows } = await flowsOf(this.#server, editor.document.uri);
    const flow = flows.findLast(({ range }) => range.start.line <= editor.selection.active.line) ?? flows[0];
    if (flow) await this.#open({ file: editor.document.uri.toString(), flow: flow.name });
    else void window.showInformationMessage('Put the cursor in a flow, to send it a request.');
  }

  async #open(target: Target): Promise<void> {
    const { storageUri, globalStorageUri, workspaceState } = this.#context;
    const folder = createHash('sha256').update(target.file).digest('hex').slice(0, 8);
    const storage = Uri.file((storageUri ?? globalStorageUri).fsPath);
    const uri = Uri.joinPath(storage, folder, `${target.flow}.millrace-request.yaml`);
    await workspaceState.update(stateKey(uri), target);
    if (!existsSync(uri.fsPath)) await workspace.fs.writeFile(uri, Buffer.from(await this.#sample(target)));
    const earlier = window.visibleTextEditors.find(({ document }) => workspaceState.get(stateKey(document.uri)));
    await window.showTextDocument(uri, { viewColumn: earlier?.viewColumn ?? ViewColumn.Beside, preview: false });
  }

  async #on(
    uri = window.activeTextEditor?.document.uri,
    act: (document: TextDocument, target: Target) => Promise<void>,
  ): Promise<void> {
    const target = uri && this.#context.workspaceState.get<Target>(stateKey(uri));
    if (uri && target) await act.call(this, await workspace.openTextDocument(uri), target);
    else void window.showInformationMessage('Choose Send Request above a flow first.');
  }

  async #reset(document: TextDocument, target: Target): Promise<void> {
    const edit = new WorkspaceEdit();
    edit.replace(document.uri, new Range(0, 0, document.lineCount, 0), await this.#sample(target));
    await workspace.applyEdit(edit);
    await document.save();
  }

  async #sample({ file, flow }: Target): Promise<string> {
    const params: SampleRequestParams = { textDocument: { uri: file }, flow };
    const sample = await this.#server.sendRequest<string | null>('millrace/sampleRequest', params);
    if (sample === null) throw new Error(`There is no longer a flow named ${flow}.`);
    return sample;
  }

  async #send(document: TextDocument, { file, flow }: Target): Promise<void> {
    await document.save();
    const say = (summary: string, text = '') => this.#readouts.writeAnswer(flow, { summary, text });
    // It opens now: later it would take the user away from a breakpoint.
    await showBelow(document, say('Waiting for the answer…'));
    const { project } = await flowsOf(this.#server, Uri.parse(file));
    const session = this.#sessions.of(project) ?? (await this.#sessions.start(Uri.parse(file), false));
    if (!session) return void say('Nothing was sent, since the project is not running.');
    await ask(session, 'millrace/send', { flow, request: document.getText() }).then(
      ({ summary, text }) => say(summary, text),
      ({ name, message }: Error) => say(name === 'Canceled' ? 'The project was stopped.' : message),
    );
  }
}

async function showBelow(request: TextDocument, answer: Uri): Promise<void> {
  const editorOf = (isIt: (document: TextDocument) => boolean) =>
    window.visibleTextEditors.find(({ document }) => isIt(document));
  const { viewColumn } = editorOf((document) => document === request) ?? {};
  const earlier = editorOf(({ uri }) => uri.scheme === readoutScheme && uri.path.endsWith('.answer.yaml'));
  if (!earlier) {
    await window.showTextDocument(request, viewColumn);
    await commands.executeCommand('workbench.action.newGroupBelow');
  }
  await window.showTextDocument(answer, { viewColumn: earlier?.viewColumn ?? ViewColumn.Active, preserveFocus: true });
  await window.showTextDocument(request, viewColumn);
}
