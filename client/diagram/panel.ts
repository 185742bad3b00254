import {
  commands,
  DiagnosticSeverity,
  Disposable,
  languages,
  TextEditorSelectionChangeKind,
  Uri,
  window,
  workspace,
  type TextEditor,
  type WebviewPanel,
} from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { Action } from '../../language/graph/edit/editing.ts';
import type { AnswerTo, ParamsOf, Requests, Versions } from '../../server/diagram/protocol.ts';
import type { Options, Problem, ToHost, ToPage } from './messages.ts';
import { toggleBreakpoint, type Running } from './running.ts';
import { applyVersioned, reveal, spotOf } from './text-editor.ts';

/** One open diagram: it carries pictures from the server to the page, and edits from the page to the text. */
export class Panel {
  readonly #uri: Uri;
  readonly #panel: WebviewPanel;
  readonly #server: LanguageClient;
  readonly #running: Running;
  #options: Options | undefined;
  #files: readonly string[] = [];
  #drawing: 'no' | 'yes' | 'again' = 'no';
  #edits = Promise.resolve();
  /** Where each of its own edits that moved nothing led. A picture from before them is still good to edit by. */
  readonly #harmless = new Map<string, number>();

  constructor(uri: Uri, panel: WebviewPanel, server: LanguageClient, running: Running) {
    this.#uri = uri;
    this.#panel = panel;
    this.#server = server;
    this.#running = running;
    const listeners = Disposable.from(
      panel.webview.onDidReceiveMessage((message: ToHost) =>
        this.#receive(message).catch((error) => this.#fail(error)),
      ),
      panel.onDidChangeViewState(() => this.redraw()),
      running.onDidChange((overlay) => this.#send({ type: 'overlay', overlay })),
      languages.onDidChangeDiagnostics(({ uris }) => {
        if (uris.some((each) => this.#files.includes(each.toString()))) this.#sendProblems();
      }),
      // A change with no kind comes from an edit, and one by a command may be this panel's own.
      window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
        const isUsers = kind === TextEditorSelectionChangeKind.Mouse || kind === TextEditorSelectionChangeKind.Keyboard;
        if (isUsers || !panel.active) this.#sendCursor(textEditor);
      }),
    );
    panel.onDidDispose(() => {
      this.#options = undefined;
      listeners.dispose();
    });
  }

  /** One request at a time: however fast the typing, the next picture is of the latest text. */
  async redraw(): Promise<void> {
    if (!this.#options || !this.#panel.visible) return;
    if (this.#drawing !== 'no') return void (this.#drawing = 'again');
    this.#drawing = 'yes';
    try {
      const picture = await this.#ask('picture', {});
      this.#send({ type: 'picture', picture });
      const files = Object.keys(picture?.versions ?? {});
      const areNew = files.join() !== this.#files.join();
      this.#files = files;
      if (areNew) this.#sendProblems();
    } catch (error) {
      this.#fail(error);
    }
    const isBehind = (this.#drawing as string) === 'again';
    this.#drawing = 'no';
    if (isBehind) await this.redraw();
  }

  async #receive(message: ToHost): Promise<unknown> {
    switch (message.type) {
      case 'ready':
        this.#options = message.options;
        this.#files = [];
        this.#send({ type: 'overlay', overlay: this.#running.overlay });
        for (const editor of window.visibleTextEditors)
          if (editor.document.uri.toString() === this.#uri.toString()) this.#sendCursor(editor);
        return this.redraw();
      case 'options':
        this.#options = message.options;
        return this.redraw();
      case 'ask':
        await this.#edits;
        return this.#send({
          type: 'answer',
          id: message.id,
          answer: await this.#ask(message.question, message.params),
        });
      case 'edit':
        return (this.#edits = this.#edits
          .then(() => this.#edit(message.action, message.versions))
          .catch((error) => {
            this.#fail(error);
            // A dragged node goes back to where the text has it.
            return this.redraw();
          }));
      case 'save':
        await this.#edits;
        return commands.executeCommand('workbench.action.files.save');
      case 'reveal':
        return reveal(message.spot, message.open ?? false, this.#panel.viewColumn);
      case 'openFlow':
        return this.#openFlow(message.name);
      case 'breakpoint':
        return toggleBreakpoint(message.spot, message.remove);
      case 'export':
        return this.#export(message.format, Buffer.from(message.base64, 'base64'));
    }
  }

  async #edit(action: Action, seen: Versions): Promise<void> {
    const versions = Object.fromEntries(
      Object.entries(seen).map(([file, version]) => [file, this.#caughtUp(file, version)]),
    );
    const answer = await this.#ask('edit', { action, versions });
    if (!answer) return;
    if ('refusal' in answer) throw new Error(answer.refusal);
    const { changes, select } = answer;
    const made = await applyVersioned(changes);
    if (!made) throw new Error('The text changed in the meantime, or is read-only, so nothing was done.');
    const isHarmless = action.kind === 'position' || (action.kind === 'set' && action.text !== '');
    if (!isHarmless) this.#harmless.clear();
    else for (const { file, version } of changes) this.#harmless.set(`${version} ${file}`, made[file]!);
    this.#send({ type: 'edited', select, version: (select && made[select.file]) ?? 0 });
  }

  #caughtUp(file: string, version: number | null): number | null {
    const next = this.#harmless.get(`${version} ${file}`);
    return next === undefined || next === version ? version : this.#caughtUp(file, next);
  }

  async #openFlow(name: string): Promise<void> {
    const project = await this.#ask('picture', { view: 'project' });
    const place = project?.graph.nodes.find(({ role, opens }) => role === 'flow' && opens === name)?.place;
    if (!place) return this.#send({ type: 'refused', message: `The project has no flow named ${name}.` });
    await reveal({ file: place.file, ...place.at }, true, this.#panel.viewColumn);
    await commands.executeCommand(
      'vscode.openWith',
      Uri.parse(place.file),
      this.#panel.viewType,
      this.#panel.viewColumn,
    );
  }

  async #export(format: string, bytes: Uint8Array): Promise<void> {
    const defaultUri = this.#uri.with({ path: this.#uri.path.replace(/(\.flow)?\.\w+$/, `.${format}`) });
    const target = await window.showSaveDialog({ defaultUri, filters: { [format.toUpperCase()]: [format] } });
    if (target) await workspace.fs.writeFile(target, bytes);
  }

  #sendProblems(): void {
    const problems = this.#files.flatMap((file) => {
      const uri = Uri.parse(file);
      const serious = languages.getDiagnostics(uri).filter(({ severity }) => severity <= DiagnosticSeverity.Warning);
      return serious.map(({ range, severity, message }): Problem => ({
        ...spotOf(uri, range.start),
        severity: severity === DiagnosticSeverity.Error ? 'error' : 'warning',
        message,
      }));
    });
    this.#send({ type: 'overlay', overlay: { problems } });
  }

  #sendCursor({ document, selection }: TextEditor): void {
    const spot = spotOf(document.uri, selection.active);
    if (spot.file === this.#uri.toString() || this.#files.includes(spot.file)) this.#send({ type: 'cursor', spot });
  }

  #ask<Name extends keyof Requests>(name: Name, params: ParamsOf<Name>): Promise<AnswerTo<Name>> {
    return this.#server.sendRequest(`millrace/diagram/${name}`, {
      uri: this.#uri.toString(),
      ...this.#options,
      ...params,
    });
  }

  #send(message: ToPage): void {
    if (this.#options) void this.#panel.webview.postMessage(message);
  }

  #fail(error: unknown): void {
    this.#send({ type: 'refused', message: error instanceof Error ? error.message : String(error) });
  }
}
