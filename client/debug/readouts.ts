import { Disposable, EventEmitter, Uri, workspace } from 'vscode';
import type { SentAnswer } from '../../runner/debug/protocol.ts';

export const readoutScheme = 'millrace-readout';

/** Read-only YAML documents for answers and values. They are never on disk. */
export class Readouts implements Disposable {
  readonly #texts = new Map<string, string>();
  readonly #changed = new EventEmitter<Uri>();
  readonly #listeners = Disposable.from(
    this.#changed,
    workspace.registerTextDocumentContentProvider(readoutScheme, {
      onDidChange: this.#changed.event,
      provideTextDocumentContent: ({ path }) => this.#texts.get(path) ?? '',
    }),
    workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === readoutScheme && this.#texts.delete(uri.path)),
  );

  write(title: string, text: string): Uri {
    const uri = Uri.from({ scheme: readoutScheme, path: `/${title}.yaml` });
    this.#texts.set(uri.path, text);
    this.#changed.fire(uri);
    return uri;
  }

  writeAnswer(flow: string, { summary, text }: SentAnswer): Uri {
    return this.write(`${flow}.answer`, `${summary.replace(/^/gm, '# ')}\n${text}`);
  }

  dispose(): void {
    this.#listeners.dispose();
  }
}
