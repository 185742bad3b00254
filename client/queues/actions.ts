import { ProgressLocation, window, type ExtensionContext } from 'vscode';
import type { Outcome, ShownMessage } from '../../runner/cli/queue/protocol.ts';
import { cliJson, cliText } from '../run-cli.ts';
import { depthText, type MessageRow, type QueueRow } from './rows.ts';
import { flagsOf } from './target.ts';
import type { QueueTree } from './tree.ts';

type Subject = QueueRow | MessageRow;

interface Details {
  /** What follows the queue's name. */
  readonly operand?: string;
  readonly flags?: readonly string[];
  readonly input?: string;
}

const outcomeTime = 6000;

/** What the user can do to queues and messages. Each is one `millrace queue`, and gives whether it was done. */
export class QueueActions {
  readonly #context: ExtensionContext;
  readonly #tree: QueueTree;

  constructor(context: ExtensionContext, tree: QueueTree) {
    this.#context = context;
    this.#tree = tree;
  }

  describe(row: MessageRow): Promise<string> {
    return cliText(this.#context, argumentsOf('peek', row, { flags: [reach(row)] }));
  }

  async read(row: MessageRow): Promise<ShownMessage | undefined> {
    const args = argumentsOf('peek', row, { flags: [reach(row), '--json'] });
    return (await cliJson<ShownMessage[]>(this.#context, args))[0];
  }

  send(queue: QueueRow, input: string): Promise<boolean> {
    return this.#change('send', queue, { input });
  }

  retry(row: MessageRow): Promise<boolean> {
    return this.#change('replay', row);
  }

  async retryEdited(row: MessageRow, input: string): Promise<boolean> {
    const detail = `It goes back to ${row.message.deadLetter?.source}. The original body is not kept.`;
    if (!(await confirm(row, 'Retry with the edited body?', detail, 'Retry'))) return false;
    return this.#change('replay', row, { flags: ['--yes', '--file=-'], input });
  }

  async retryAll(queue: QueueRow): Promise<boolean> {
    const detail = 'Each goes back to the queue that it came from.';
    return (await confirm(queue, `Retry ${allOn(queue)}?`, detail, 'Retry All')) && this.#change('replay', queue);
  }

  async move(subject: Subject): Promise<boolean> {
    const { state: from, target } = queueOf(subject);
    const others = this.#tree.queues
      .map(({ state }) => state)
      .filter(({ connector, name }) => connector !== from.connector || name !== from.name);
    const picked = await window.showQuickPick(
      [
        ...others.map(({ name, connector }) => ({ label: name, description: connector, name, connector })),
        { label: '$(add) Another queue…', name: undefined, connector: from.connector },
      ],
      { placeHolder: `The queue to move to${target.env ? `, in ${target.env}` : ''}` },
    );
    const to = picked && (picked.name ?? (await window.showInputBox({ prompt: `A queue on ${from.connector}` })));
    if (!to) return false;
    const what = subject.kind === 'queue' ? allOn(subject) : 'this message';
    const detail = from.delayed ? 'A delayed message becomes due at once.' : '';
    if (!(await confirm(subject, `Move ${what} to ${to}?`, detail, 'Move'))) return false;
    return this.#change('move', subject, { operand: to, flags: ['--yes', `--to-connector=${picked.connector}`] });
  }

  async delete(row: MessageRow): Promise<boolean> {
    const question = `Delete this message from ${row.queue.state.name}?`;
    if (!(await confirm(row, question, `${row.message.preview}\n\nThis cannot be undone.`, 'Delete'))) return false;
    return this.#change('delete', row, { operand: row.message.id, flags: ['--yes'] });
  }

  async purge(queue: QueueRow): Promise<boolean> {
    const agreed = await confirm(queue, `Delete ${allOn(queue)}?`, 'This cannot be undone.', 'Delete All');
    return agreed && this.#change('purge', queue, { flags: ['--yes'] });
  }

  async unsubscribe(queue: QueueRow): Promise<boolean> {
    const detail = 'It will miss all that is published from now on. The messages that it has stay.';
    const agreed = await confirm(queue, `Drop the subscription ${queue.state.name}?`, detail, 'Drop');
    return agreed && this.#change('unsubscribe', queue, { flags: ['--yes'] });
  }

  async #change(verb: string, subject: Subject, { flags = [], input, operand }: Details = {}): Promise<boolean> {
    const args = argumentsOf(verb, subject, { operand, flags: [...flags, '--json'] });
    const { name } = queueOf(subject).state;
    // Work on a whole queue may be long. Cancelling it loses nothing, since each message is stored before it is removed.
    const isLong = subject.kind === 'queue' && verb !== 'send';
    const location = isLong ? ProgressLocation.Notification : ProgressLocation.Window;
    try {
      const { count, stayed, summary } = await window.withProgress(
        { location, title: `Working on ${name}…`, cancellable: isLong },
        (_, token) => cliJson<Outcome>(this.#context, args, { input, token }),
      );
      if (stayed || count === 0) void window.showWarningMessage(summary);
      else window.setStatusBarMessage(`$(check) ${summary}`, outcomeTime);
      return count > 0;
    } finally {
      this.#tree.reread(this.#tree.queues.filter(({ state }) => state.name === name));
    }
  }
}

const queueOf = (subject: Subject) => (subject.kind === 'queue' ? subject : subject.queue);
const allOn = ({ state }: QueueRow) => `all the messages on ${state.name} (${depthText(state)})`;
const reach = ({ queue }: MessageRow) => `--limit=${queue.limit}`;

function argumentsOf(verb: string, subject: Subject, { flags = [], operand }: Details): string[] {
  const { target, state } = queueOf(subject);
  const message = subject.kind === 'message' ? subject.message : undefined;
  return [
    'queue',
    verb,
    ...flagsOf(target),
    `--connector=${state.connector}`,
    ...(message && verb !== 'delete' ? [`--id=${message.id}`] : []),
    ...(message?.deadLetter ? [`--source=${message.deadLetter.source}`] : []),
    ...flags,
    '--',
    state.name,
    ...(operand === undefined ? [] : [operand]),
  ];
}

async function confirm(subject: Subject, question: string, consequence: string, button: string): Promise<boolean> {
  const { target, state } = queueOf(subject);
  const where = `Connector: ${state.connector}${target.env ? `, in the environment ${target.env}` : ''}`;
  const detail = `${consequence}\n${where}`.trim();
  return (await window.showWarningMessage(question, { modal: true, detail }, button)) === button;
}
