import { EventEmitter, type TreeDataProvider } from 'vscode';
import type { ConnectorState } from '../../runner/cli/queue/protocol.ts';
import { itemOf, type ConnectorRow, type QueueRow, type Row } from './rows.ts';
import type { WatchProcess } from './watch-process.ts';

const page = 50;

export class QueueTree implements TreeDataProvider<Row> {
  readonly #changed = new EventEmitter<Row[] | undefined>();
  readonly onDidChangeTreeData = this.#changed.event;
  readonly getTreeItem = itemOf;
  #watcher: WatchProcess | undefined;
  #connectors: ConnectorRow[] = [];

  get isEmpty(): boolean {
    return this.#connectors.length === 0;
  }

  get queues(): QueueRow[] {
    return this.#connectors.flatMap(({ queues }) => queues);
  }

  /** When only depths have changed, only their rows are drawn again, so that menus and hovers stay put. */
  show(watcher: WatchProcess | undefined, all: readonly ConnectorState[]): void {
    const states = all.filter(({ queues }) => queues?.length !== 0);
    if (watcher && watcher === this.#watcher && outline(states) === outline(this.#connectors.map(({ state }) => state)))
      return this.#update(states);
    this.#watcher = watcher;
    this.#connectors = watcher ? states.map((state) => connectorRow(state, watcher)) : [];
    this.#changed.fire(undefined);
  }

  /** Reads the messages of these queues again, if they are open. */
  reread(queues: QueueRow[]): void {
    for (const queue of queues) queue.messages = undefined;
    if (queues.length > 0) this.#changed.fire(queues);
  }

  listMore(queue: QueueRow): void {
    queue.limit *= 2;
    this.reread([queue]);
  }

  getChildren(row?: Row): Row[] | Promise<Row[]> {
    if (!row) return this.#connectors;
    if (row.kind === 'queue') return (row.messages ??= this.#browse(row));
    if (row.kind !== 'connector') return [];
    return row.state.problem ? [{ kind: 'note', text: row.state.problem }] : [...row.queues];
  }

  #update(states: readonly ConnectorState[]): void {
    const changed = this.#connectors.flatMap(({ state: { type }, queues }, at) =>
      queues.filter((row, index) => {
        const state = states[at]!.queues![index]!;
        if (JSON.stringify(state) === JSON.stringify(row.state)) return false;
        row.state = state;
        // On a broker, looking holds messages back from their consumers, so it happens only when the user asks.
        if (type === 'embedded' || state.role === 'deadLetters' || state.depth === 0) row.messages = undefined;
        return true;
      }),
    );
    if (changed.length > 0) this.#changed.fire(changed);
  }

  async #browse(queue: QueueRow): Promise<Row[]> {
    const { messages = [], problem } = (await this.#watcher?.browse(queue.state, queue.limit)) ?? {};
    const rows = messages.map((message): Row => ({ kind: 'message', queue, message }));
    if (problem) rows.push({ kind: 'note', text: problem });
    else if (messages.length === queue.limit && queue.state.depth !== queue.limit)
      rows.push({ kind: 'note', text: 'Show more…', moreOf: queue });
    return rows;
  }
}

function connectorRow(state: ConnectorState, { target }: WatchProcess): ConnectorRow {
  const queues = (state.queues ?? []).map((queue): QueueRow => ({ kind: 'queue', target, state: queue, limit: page }));
  return { kind: 'connector', target, state, queues };
}

function outline(states: readonly ConnectorState[]): string {
  return JSON.stringify(states.map(({ queues, ...rest }) => [rest, queues?.map(({ name }) => name)]));
}
