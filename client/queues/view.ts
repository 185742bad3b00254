import { commands, Disposable, window, workspace, type ExtensionContext } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { WatchState } from '../../runner/cli/queue/protocol.ts';
import { Sessions } from '../debug/sessions.ts';
import { onDidChooseEnvironment } from '../language/environment.ts';
import { flagsOf, targetInEditor, targetOfSession, type Target } from './target.ts';
import { QueueTree } from './tree.ts';
import { WatchProcess } from './watch-process.ts';

/** Keeps one watching process on the right project, for as long as the view is visible. */
export class QueuesView {
  readonly tree = new QueueTree();
  readonly #view = window.createTreeView('millrace.queues', { treeDataProvider: this.tree });
  readonly #context: ExtensionContext;
  readonly #server: LanguageClient;
  readonly #listeners: Disposable;
  readonly #sessions = new Sessions();
  #target: Target | undefined;
  #shownFlags: string | undefined;
  #files: readonly string[] = [];
  #watcher: WatchProcess | undefined;
  #aims = 0;

  constructor(context: ExtensionContext, server: LanguageClient) {
    this.#context = context;
    this.#server = server;
    const aim = () => void this.#aim();
    this.#listeners = Disposable.from(
      this.#view,
      this.#view.onDidChangeVisibility(aim),
      this.#view.onDidCollapseElement(({ element }) => element.kind === 'queue' && this.tree.reread([element])),
      window.onDidChangeActiveTextEditor(aim),
      workspace.onDidGrantWorkspaceTrust(aim),
      onDidChooseEnvironment(aim),
      this.#sessions,
      this.#sessions.onDidChange(aim),
    );
    aim();
  }

  /** Starts afresh, which also finds a project that has been moved. */
  refresh(): Promise<void> {
    if (this.tree.isEmpty) this.#target = undefined;
    this.#stop();
    return this.#aim();
  }

  dispose(): void {
    this.#aims++;
    this.#stop();
    this.#listeners.dispose();
  }

  async #aim(): Promise<void> {
    const turn = ++this.#aims;
    const session = [...this.#sessions.all].at(-1);
    // Its data folder is remembered after it ends, even if the view was hidden all the while.
    if (session) this.#target = targetOfSession(session);
    if (!this.#view.visible || !workspace.isTrusted) return this.#stop();
    const target = session
      ? this.#target
      : await targetInEditor(this.#context, this.#server, this.#target, this.#files);
    if (turn !== this.#aims) return;
    const flags = target && flagsOf(target).join();
    const isSame = flags !== undefined && flags === this.#shownFlags;
    if (isSame && this.#watcher) return;
    this.#stop();
    this.#target = target;
    this.#shownFlags = flags;
    this.#watcher = target && new WatchProcess(this.#context, target, (state) => this.#show(state));
    // Rows of the same queues stay until fresh ones come, so that the view does not blink.
    if (!isSame) this.#show({ connectors: [] });
  }

  #stop(): void {
    this.#watcher?.dispose();
    this.#watcher = undefined;
  }

  #show({ project, problem, connectors }: WatchState): void {
    this.#files = project?.files ?? [];
    this.tree.show(this.#watcher, connectors);
    this.#view.description = [project?.name, this.#watcher?.target.env].filter(Boolean).join(' · ');
    this.#view.message = problem ?? (this.#watcher && !project ? 'Reading the project…' : undefined);
    const lacks = !this.#watcher ? 'project' : project && !problem ? 'queues' : undefined;
    void commands.executeCommand('setContext', 'millrace.queues.lacks', lacks);
  }
}
