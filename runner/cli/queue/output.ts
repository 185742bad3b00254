import { isUtf8 } from 'node:buffer';
import { keyText, toYaml } from '../../../language/source/yaml-write.ts';
import { mediaTypeOf } from '../../codecs/media-type.ts';
import type { Message } from '../../connectors/queue/contract.ts';
import { bytesOf, ownHeaders } from '../../delivery/headers.ts';
import { oneLine } from '../log-output.ts';
import { withoutHeaders } from './messages.ts';
import type { ConnectorState, MessageSummary, QueueState, ShownMessage } from './protocol.ts';

const previewBytes = 200;
const deepestIndent = 40;

export function summaryOf(message: Message): MessageSummary {
  const start = bytesOf(message).data.subarray(0, previewBytes);
  // `stream` holds back a character that the cut has split.
  const text = new TextDecoder().decode(start, { stream: true });
  const preview = message.fileName ?? (start.includes(0) ? '' : text.replace(/[\s\p{Cc}]+/gu, ' ').trim());
  return { ...basicsOf(message), preview };
}

export function shown(message: Message): ShownMessage {
  const { correlationId, replyTo, key, fileName, headers } = message;
  const { data } = bytesOf(message);
  const isText =
    isUtf8(data) && !data.includes(0) && /^utf-?8$/i.test(mediaTypeOf(message.contentType).charset ?? 'utf8');
  const content = isText ? { body: data.toString() } : { base64: data.toString('base64') };
  return { ...basicsOf(message), correlationId, replyTo, key, fileName, headers, ...(!message.unread && content) };
}

function basicsOf({ id, sentAt, contentType, body, unread, headers }: Message): Omit<MessageSummary, 'preview'> {
  const { [ownHeaders.source]: source, [ownHeaders.error]: reason = '', [ownHeaders.attempts]: attempts } = headers;
  return {
    id,
    deadLetter: source === undefined ? undefined : { reason, source, attempts: Number(attempts) || 1 },
    sentAt: sentAt === undefined ? undefined : new Date(sentAt).toJSON(),
    contentType,
    size: unread?.size ?? body.length,
  };
}

/** A message as YAML, for reading. */
export function messageText(message: Message): string {
  const { id, deadLetter, headers: _, body, base64, ...rest } = shown(message);
  const toldAbove = deadLetter ? [ownHeaders.source, ownHeaders.error, ownHeaders.attempts] : [];
  const headers = fieldLines(withoutHeaders(message, ...toldAbove).headers);
  const isJson = mediaTypeOf(message.contentType).format === 'json';
  const content =
    body === undefined ? (base64?.match(/.{1,76}/g) ?? []) : (isJson ? spreadOut(body) : body).split(/\r?\n/);
  return [
    ...fieldLines({ id, ...deadLetter, ...rest }),
    ...(headers.length > 0 ? ['headers:', ...headers.map((line) => `  ${line}`)] : []),
    message.unread ? '# The body is too large to show.' : body === undefined ? 'base64: |' : 'body: |',
    ...content.map((line) => `  ${line.split('\t').map(oneLine).join('\t')}`),
  ].join('\n');
}

function fieldLines(fields: Readonly<Record<string, string | number | undefined>>): string[] {
  return Object.entries(fields).flatMap(([name, value]) => {
    if (value === undefined) return [];
    return `${keyText(oneLine(name), false)}: ${typeof value === 'number' ? value : toYaml(oneLine(value)).trimEnd()}`;
  });
}

/** Adds only white space, so it shows malformed JSON, repeated keys and the spelling of numbers as they are. */
function spreadOut(json: string): string {
  if (json.trim().includes('\n')) return json;
  let depth = 0;
  const newLine = () => `\n${'  '.repeat(Math.max(0, Math.min(depth, deepestIndent)))}`;
  return json.trim().replace(/"[^"\\]*(?:\\.[^"\\]*)*"?|\{\}|\[\]|([{[,:]) *|([}\]])/g, (token, before, closer) => {
    if (before === ':') return ': ';
    if (before && before !== ',') depth++;
    if (closer) depth--;
    return before ? before + newLine() : closer ? newLine() + closer : token;
  });
}

export function depthTable(connectors: readonly ConnectorState[]): string {
  const queues = connectors.flatMap((each) => each.queues ?? []);
  if (queues.length === 0) return 'There are no queues to show.';
  const rows = [
    ['CONNECTOR', 'QUEUE', 'DEPTH', ''],
    ...queues.map((each) => [each.connector, oneLine(each.name), depthText(each), noteOn(each)]),
  ];
  const widths = [0, 1, 2].map((column) => rows.reduce((most, row) => Math.max(most, row[column]!.length), 0));
  const padded = (cell: string, column: number) => cell[column === 2 ? 'padStart' : 'padEnd'](widths[column] ?? 0);
  return rows.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}

const depthText = ({ depth, atLeast }: QueueState) => `${depth ?? '?'}${atLeast ? '+' : ''}`;

function noteOn({ role, flows, delayed }: QueueState): string {
  const notes = [
    role === 'deadLetters' && 'dead letters',
    role === 'orphan' && 'a subscription that no flow reads',
    flows.length > 0 && `read by ${flows.join(', ')}`,
    delayed && `${delayed} delayed`,
  ];
  return notes.filter(Boolean).join('; ');
}
