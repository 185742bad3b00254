import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { counted } from '../../language/wording.ts';
import { ownHeaders } from '../delivery/headers.ts';
import { SetupError } from '../engine/failure.ts';
import { UsageError } from '../host/usage-error.ts';
import { checkedName } from '../steps/publish.ts';
import { oneLine } from './log-output.ts';
import { confirm, likelyType, readBody, warnIfUnreadable } from './queue/input.ts';
import { browse, dispatch, isSelected, prepareConsumers, store, withBody, withoutHeaders } from './queue/messages.ts';
import type { Selection } from './queue/messages.ts';
import { depthTable, messageText, shown } from './queue/output.ts';
import { ProjectQueues, type ProjectFlags } from './queue/project-queues.ts';
import type { BrowseRequest, ConnectorState, Outcome, QueueAddress, WatchState } from './queue/protocol.ts';
import { Watcher } from './queue/watcher.ts';

type ChangeFlags = ProjectFlags & Selection & { readonly yes?: boolean };

interface SendFlags extends ProjectFlags {
  readonly file?: string;
  readonly contentType?: string;
  readonly header?: Record<string, string>;
  readonly key?: string;
  readonly correlationId?: string;
  readonly topic?: boolean;
}

/** Gives the exit code. */
export function list(flags: ProjectFlags): Promise<number> {
  return withQueues(flags, async (queues) => {
    const states = await Promise.all(queues.connectorNames(flags.connector).map((name) => queues.survey(name)));
    const depths = states
      .flatMap((state) => state.queues ?? [])
      .map(({ role: _role, flows: _flows, ...depth }) => depth);
    console.log(flags.json ? JSON.stringify(depths) : depthTable(states));
    for (const line of outages(states)) console.error(line);
    return outages(states).length > 0 ? 1 : 0;
  });
}

/** A parent that opened a channel to this process, as the editor does, gets the states there and may ask for messages. */
export async function watch(flags: ProjectFlags): Promise<void> {
  const watcher = new Watcher(flags, (state) => (process.send ? process.send({ state }) : printState(state, flags)));
  process.on('message', async (request: BrowseRequest) => process.send?.(await watcher.answer(request)));
  process.on('disconnect', () => process.exit());
  process.stdout.on('close', () => process.exit());
  await watcher.run();
}

export function peek(name: string, flags: ProjectFlags & Selection & { limit?: number; raw?: boolean }): Promise<void> {
  return withQueues(flags, async (queues) => {
    const { id, source, limit = (id ?? source) === undefined ? 10 : 1000 } = flags;
    const first = await browse(queues, await queues.find(name, flags.connector), limit);
    const messages = first.filter((message) => isSelected(message, flags));
    const isCut = first.length === limit;
    const none = `There is no ${first.length > 0 || id ? 'such ' : ''}message ${isCut ? `among the first ${limit} ` : ''}on ${name}.`;
    if (messages.length === 0 && (id !== undefined || flags.raw)) throw new SetupError(none);
    if (flags.raw) await pipeline(messages[0]!.unread?.pieces() ?? [messages[0]!.body], process.stdout, { end: false });
    else if (flags.json) console.log(JSON.stringify(messages.map(shown)));
    else {
      console.log(messages.map(messageText).join('\n---\n') || none);
      if (isCut && id === undefined) console.error(`It looked at the first ${limit}. For more, raise --limit.`);
    }
  });
}

export async function send(name: string, text: string | undefined, flags: SendFlags): Promise<void> {
  const { file, header: headers = {}, key, correlationId } = flags;
  const body = await readBody(text, file);
  const { contentType = likelyType(body, file) } = flags;
  await warnIfUnreadable(body, contentType);
  const fileName = file === undefined || file === '-' ? undefined : basename(file);
  const message = { id: randomUUID(), body, contentType, headers, key, correlationId, fileName };
  const sending = async (queues: ProjectQueues) => {
    const kind = flags.topic ? 'topic' : 'queue';
    const [fallback = ''] = queues.connectorNames(flags.connector ?? 'broker');
    const connector = flags.topic ? fallback : (await target(queues, name, flags.connector, fallback)).connector;
    await prepareConsumers(queues, connector);
    await store(queues, connector, { kind, name: checkedName(name, kind) }, message);
    report({ id: message.id, count: 1, summary: `Sent message ${message.id} to ${name}.` }, flags);
  };
  await withQueues(flags, sending, true);
}

/** Gives the exit code. */
export async function replay(name: string, flags: ChangeFlags & { body?: string; file?: string }): Promise<number> {
  const isEdited = flags.body !== undefined || flags.file !== undefined;
  if (isEdited && flags.id === undefined) throw new UsageError('Name the message that gets the new body, with --id.');
  const body = isEdited ? await readBody(flags.body, flags.file) : undefined;
  return withQueues(flags, async (queues) => {
    const from = await queues.find(name, flags.connector);
    if (body) await confirm(`Replace the body of message ${flags.id}? The old one is not kept.`, flags);
    await prepareConsumers(queues, from.connector);
    const feeders = new Set(queues.mentionsOf(from).flatMap(({ deadLettersOf }) => deadLettersOf ?? []));
    const [onlyFeeder] = feeders.size === 1 ? feeders : [];
    const targets = new Set<string>();
    const { error, attempts, source, failedRuns } = ownHeaders;
    const { count, stayed } = await dispatch(queues, from, flags, (letter) => {
      const origin = letter.headers[source] ?? onlyFeeder;
      if (origin === undefined || origin === name) return 'stay';
      targets.add(origin);
      const message = withoutHeaders(letter, error, attempts, source, failedRuns);
      return { to: { connector: from.connector, name: origin }, message: body ? withBody(message, body) : message };
    });
    const where = count > 0 ? ` to ${[...targets].join(', ')}` : '';
    const rest = stayed > 0 ? ` Left ${stayed} on ${name}, with no source to go back to: move them instead.` : '';
    report({ count, stayed, summary: `Replayed ${counted(count, 'message')}${where}.${rest}` }, flags);
    return stayed > 0 ? 1 : 0;
  });
}

export function move(name: string, toName: string, flags: ChangeFlags & { toConnector?: string }): Promise<void> {
  const moving = async (queues: ProjectQueues) => {
    const from = await queues.find(name, flags.connector);
    const isBeside = queues.mentionsOf({ ...from, name: toName }).length > 0;
    const only = flags.toConnector ?? (isBeside ? from.connector : undefined);
    const to = await target(queues, toName, only, from.connector, '--to-connector');
    if (to.connector === from.connector && toName === name) throw new UsageError('The two queues are the same.');
    const { delayed } = (await queues.depthOf(from)) ?? {};
    if (delayed) await confirm(`${name} has ${delayed} delayed, and a moved message is due at once. Move?`, flags);
    await prepareConsumers(queues, to.connector);
    const { count } = await dispatch(queues, from, flags, (message) => ({
      to,
      message: withoutHeaders(message, ownHeaders.failedRuns),
    }));
    report({ count, summary: `Moved ${counted(count, 'message')} from ${name} to ${toName}.` }, flags);
  };
  return withQueues(flags, moving, true);
}

/** Both `delete` and `purge`. */
export function discard(name: string, flags: ChangeFlags): Promise<void> {
  return withQueues(flags, async (queues) => {
    const from = await queues.find(name, flags.connector);
    const { id, source, env } = flags;
    const what = id !== undefined ? `message ${id}` : `all the messages${source ? ` from ${source}` : ''}`;
    await confirm(`Delete ${what} on ${name} (${from.connector}${env ? ` in ${env}` : ''}) for good?`, flags);
    const { count } = await dispatch(queues, from, flags, () => 'delete');
    report({ count, summary: `Deleted ${counted(count, 'message')} from ${name}.` }, flags);
  });
}

export function unsubscribe(name: string, flags: ChangeFlags): Promise<void> {
  return withQueues(flags, async (queues) => {
    const queue = await queues.find(name, flags.connector);
    const reader = queues.mentionsOf(queue).find(({ consumer }) => consumer?.source.topic !== undefined)?.consumer;
    if (reader) throw new SetupError(`The flow ${reader.flow} reads the subscription ${name}. Remove the flow first.`);
    const connector = await queues.connector(queue.connector);
    if (!connector.unsubscribe)
      throw new SetupError(`Connector ${connector.name} cannot drop a subscription. Use the broker's own console.`);
    if (!(await connector.subscriptions?.())?.includes(name)) throw new SetupError(`${name} is not a subscription.`);
    await confirm(`Drop the subscription ${name}? It will miss all that is published from now on.`, flags);
    await connector.unsubscribe(name);
    report({ count: 1, summary: `Dropped the subscription ${name}. Any messages that it had are still there.` }, flags);
  });
}

async function withQueues<T>(flags: ProjectFlags, work: (queues: ProjectQueues) => Promise<T>, stores = false) {
  const queues = await ProjectQueues.open(flags, stores);
  try {
    return await work(queues);
  } catch (error) {
    throw error instanceof UsageError ? error : new SetupError(queues.explain(error));
  } finally {
    await queues.close();
  }
}

/** A queue to send to, which may be new. */
async function target(
  queues: ProjectQueues,
  name: string,
  only: string | undefined,
  fallback: string,
  hint?: string,
): Promise<QueueAddress> {
  const home = await queues.homeOf(checkedName(name, 'queue'), only, hint);
  if (home === undefined) console.error(`${name} is a new queue, which no flow names. ${queues.advice(name)}`);
  return { connector: home ?? only ?? fallback, name };
}

function report(outcome: Outcome & { readonly id?: string }, { json }: ProjectFlags): void {
  console.log(json ? JSON.stringify(outcome) : oneLine(outcome.summary));
}

function outages(states: readonly ConnectorState[]): string[] {
  return states.flatMap(({ name, problem }) => (problem ? `Connector ${name} is down: ${problem}` : []));
}

function printState(state: WatchState, { json }: ProjectFlags): void {
  const { connectors, problem } = state;
  if (json) return console.log(JSON.stringify(state));
  if (!problem && !connectors.some((each) => each.queues ?? each.problem)) return;
  console.clear();
  console.log([depthTable(connectors), ...outages(connectors), problem ?? ''].join('\n'));
}
