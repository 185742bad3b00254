import { CodeLens, commands, Disposable, EventEmitter, languages, Range, Uri, window, workspace } from 'vscode';
import type { TextDocument } from 'vscode';
import type { QueueActions } from './actions.ts';
import type { MessageRow, QueueRow } from './rows.ts';

const scheme = 'millrace-message';

interface Draft {
  readonly label: string;
  readonly submit: (document: TextDocument) => Promise<unknown>;
  isBusy?: boolean;
}

/** Messages in the editor: read-only ones, and drafts of bodies. The actions stand above the first line. */
export class MessageDocuments {
  readonly #actions: QueueActions;
  readonly #opened = new Map<string, { readonly row: MessageRow; readonly text: string }>();
  readonly #drafts = new Map<string, Draft>();
  readonly #changed = new EventEmitter<Uri>();

  constructor(actions: QueueActions) {
    this.#actions = actions;
  }

  register(): Disposable {
    return Disposable.from(
      workspace.registerTextDocumentContentProvider(scheme, {
        onDidChange: this.#changed.event,
        provideTextDocumentContent: (uri) => this.#opened.get(`${uri}`)?.text ?? '# Open it again in the Queues view.',
      }),
      languages.registerCodeLensProvider([{ scheme }, { scheme: 'untitled' }], {
        provideCodeLenses: (document) => this.#lenses(document),
      }),
      workspace.onDidCloseTextDocument(({ uri }) => {
        // A change of language closes a document too, and opens it again.
        setTimeout(() => {
          if (workspace.textDocuments.some((open) => `${open.uri}` === `${uri}`)) return;
          this.#opened.delete(`${uri}`);
          this.#drafts.delete(`${uri}`);
        });
      }),
    );
  }

  async open(row: MessageRow): Promise<void> {
    const uri = uriOf(row);
    this.#opened.set(`${uri}`, { row, text: await this.#actions.describe(row) });
    this.#changed.fire(uri);
    await window.showTextDocument(uri, { preview: true, preserveFocus: true });
  }

  /** Closes what shows a message that has left its queue. */
  async close(row: MessageRow): Promise<void> {
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    await window.tabGroups.close(tabs.filter(({ input }) => `${(input as { uri?: Uri })?.uri}` === `${uriOf(row)}`));
  }

  async compose(queue: QueueRow): Promise<void> {
    const { env } = queue.target;
    const label = `$(send) Send to ${queue.state.name}${env ? ` in ${env}` : ''}`;
    await this.#draft('{\n  \n}\n', 'json', {
      label,
      submit: (document) => this.#actions.send(queue, document.getText()),
    });
    await commands.executeCommand('cursorDown');
    await commands.executeCommand('cursorEnd');
  }

  async edit(row: MessageRow): Promise<void> {
    const { body, contentType = '' } = (await this.#actions.read(row)) ?? {};
    if (body === undefined) {
      throw new Error(
        'This body is too large, or not UTF-8 text. Save it with "millrace queue peek --raw", and retry it with "millrace queue replay --file".',
      );
    }
    const submit = async (document: TextDocument) => {
      if (!(await this.#actions.retryEdited(row, document.getText()))) return;
      await this.close(row);
      // Only this closes a draft without offering to save it.
      if (window.activeTextEditor?.document === document)
        await commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    };
    const language = /json|xml/.exec(contentType)?.[0] ?? 'plaintext';
    await this.#draft(body, language, { label: `$(redo) Retry on ${row.message.deadLetter?.source}`, submit });
  }

  /** A second click, while the first is at work, sends nothing. */
  async submit(document: TextDocument): Promise<void> {
    const draft = this.#drafts.get(`${document.uri}`);
    if (!draft || draft.isBusy) return;
    draft.isBusy = true;
    await draft.submit(document).finally(() => (draft.isBusy = false));
  }

  async #draft(content: string, language: string, draft: Draft): Promise<void> {
    const document = await workspace.openTextDocument({ content, language });
    this.#drafts.set(`${document.uri}`, draft);
    await window.showTextDocument(document);
  }

  #lenses(document: TextDocument): CodeLens[] {
    const lens = (title: string, command: string, subject: unknown) =>
      new CodeLens(new Range(0, 0, 0, 0), {
        title: title.replace(') ', ')\u00A0'),
        command: `millrace.queues.${command}`,
        arguments: [subject],
      });
    const draft = this.#drafts.get(`${document.uri}`);
    const { row } = this.#opened.get(`${document.uri}`) ?? {};
    if (!row) return draft ? [lens(draft.label, 'submit', document)] : [];
    const retries = [lens('$(redo) Retry', 'retry', row), lens('$(edit) Edit and Retry', 'edit', row)];
    return [
      ...(row.message.deadLetter ? retries : []),
      lens('$(arrow-right) Redirect', 'redirect', row),
      lens('$(trash) Delete', 'delete', row),
    ];
  }
}

function uriOf({ queue: { target, state }, message }: MessageRow): Uri {
  const query = JSON.stringify([target, state.connector, message.id, message.deadLetter?.source]);
  const name = `${state.name} ${message.id.slice(0, 8)}`.replace(/[\\/]/g, '_');
  return Uri.from({ scheme, path: `/${name}.yaml`, query });
}
