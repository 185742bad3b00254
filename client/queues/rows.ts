import { ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState as Collapse } from 'vscode';
import { counted } from '../../language/wording.ts';
import type { ConnectorState, MessageSummary, QueueState } from '../../runner/cli/queue/protocol.ts';
import type { Target } from './target.ts';

export interface ConnectorRow {
  readonly kind: 'connector';
  readonly target: Target;
  readonly state: ConnectorState;
  readonly queues: readonly QueueRow[];
}

export interface QueueRow {
  readonly kind: 'queue';
  readonly target: Target;
  state: QueueState;
  /** How many of its messages are listed. */
  limit: number;
  messages?: Promise<Row[]> | undefined;
}

export interface MessageRow {
  readonly kind: 'message';
  readonly queue: QueueRow;
  readonly message: MessageSummary;
}

interface NoteRow {
  readonly kind: 'note';
  readonly text: string;
  /** A click lists more of this queue. */
  readonly moreOf?: QueueRow;
}

export type Row = ConnectorRow | QueueRow | MessageRow | NoteRow;

const errorColour = new ThemeColor('list.errorForeground');
const warningColour = new ThemeColor('list.warningForeground');

export function itemOf(row: Row): TreeItem {
  if (row.kind === 'connector') return connectorItem(row);
  if (row.kind === 'queue') return queueItem(row);
  if (row.kind === 'message') return messageItem(row);
  const command = row.moreOf && { command: 'millrace.queues.more', title: row.text, arguments: [row.moreOf] };
  return { label: '', description: row.text, tooltip: row.text, command };
}

export function depthText({ depth, atLeast }: QueueState): string {
  return depth === null ? 'not counted' : `${depth.toLocaleString()}${atLeast ? '+' : ''}`;
}

function connectorItem({ state: { name, type, problem, queues, device } }: ConnectorRow): TreeItem {
  const isConnecting = !problem && !queues;
  return {
    id: JSON.stringify([name]),
    label: name,
    description: [device ?? type, problem && 'down', isConnecting && 'connecting…'].filter(Boolean).join(' · '),
    tooltip: problem,
    iconPath:
      problem || device === 'offline'
        ? new ThemeIcon('debug-disconnect', problem ? errorColour : warningColour)
        : new ThemeIcon(isConnecting ? 'loading~spin' : device ? 'vm' : 'server'),
    collapsibleState: Collapse.Expanded,
    contextValue: device,
  };
}

function queueItem({ state }: QueueRow): TreeItem {
  const { connector, name, depth, delayed, role, flows } = state;
  const isFilled = depth !== 0;
  const about = {
    queue: flows.length > 0 ? `Read by ${flows.join(', ')}.` : '',
    deadLetters: 'Holds messages that failed for the last time.',
    orphan: 'A subscription that no flow reads. It still gathers messages.',
  };
  const icons = {
    queue: new ThemeIcon('inbox'),
    deadLetters: isFilled ? new ThemeIcon('error', errorColour) : new ThemeIcon('circle-slash'),
    orphan: new ThemeIcon('warning', warningColour),
  };
  return {
    id: JSON.stringify([connector, name]),
    label: name,
    description: [depthText(state), delayed && `${delayed.toLocaleString()} delayed`, role === 'orphan' && 'orphaned']
      .filter(Boolean)
      .join(' · '),
    tooltip: `${name}\n${about[role]}`.trim(),
    accessibilityInformation: { label: `${name}, depth ${depthText(state)}` },
    iconPath: icons[role],
    collapsibleState: isFilled ? Collapse.Collapsed : Collapse.None,
    contextValue: `${role === 'deadLetters' && !isFilled ? '' : role}${isFilled ? ' filled' : ''}`,
  };
}

function messageItem(row: MessageRow): TreeItem {
  const { id, preview, size, sentAt, contentType, deadLetter } = row.message;
  const sent = sentAt && new Date(sentAt).toLocaleString();
  const body = preview || counted(size, 'byte');
  const failure =
    deadLetter && `${deadLetter.reason}\nFrom ${deadLetter.source}, after ${counted(deadLetter.attempts, 'run')}\n`;
  return {
    // Most reasons start with the same few codes, and the view is narrow.
    label: deadLetter?.reason.replace(/^[A-Z_]+: /, '') || body,
    description: deadLetter ? body : sent,
    tooltip: [failure, body, [contentType, sent].filter(Boolean).join(' · '), id].filter(Boolean).join('\n'),
    iconPath: new ThemeIcon('mail'),
    contextValue: deadLetter ? 'message deadLetter' : 'message',
    command: { command: 'millrace.queues.open', title: 'Open Message', arguments: [row] },
  };
}
