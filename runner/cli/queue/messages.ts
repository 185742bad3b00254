import type { Delivery, Destination, Message } from '../../connectors/queue/contract.ts';
import { ownHeaders } from '../../delivery/headers.ts';
import { deliver } from '../../delivery/sends.ts';
import { SetupError } from '../../engine/failure.ts';
import type { ProjectQueues } from './project-queues.ts';
import type { QueueAddress } from './protocol.ts';

/** Which messages of a queue are meant. With neither field, all are. */
export interface Selection {
  readonly id?: string;
  readonly source?: string;
}

/** What becomes of one message: it goes on as this, it is deleted, or it stays. */
export type Fate = { readonly to: QueueAddress; readonly message: Message } | 'delete' | 'stay';

export function isSelected({ id, headers }: Message, selection: Selection): boolean {
  const source = headers[ownHeaders.source];
  return (selection.id ?? id) === id && (selection.source ?? source) === source;
}

export async function browse(queues: ProjectQueues, from: QueueAddress, limit: number): Promise<Message[]> {
  const connector = await queues.connector(from.connector);
  if (!connector.browse) throw new SetupError(`Connector ${from.connector} cannot show a message without using it up.`);
  return connector.browse(from.name, limit);
}

/** Makes the queues and subscriptions as the runner would, with their options, since it may never have run. */
export async function prepareConsumers(queues: ProjectQueues, connectorName: string): Promise<void> {
  const connector = await queues.connector(connectorName);
  const consumers = queues.known.flatMap((each) => (each.connector === connectorName && each.consumer) || []);
  await Promise.all(consumers.map(({ source }) => connector.prepare(source)));
}

export async function store(queues: ProjectQueues, connector: string, to: Destination, message: Message) {
  const { cancellation, runtime } = queues.generation;
  const send = { connector: await queues.connector(connector), to, message };
  await deliver([send], { ...runtime, cancellation }, false);
}

/** Settles the fate of each selected message that is waiting. One that goes on is removed only once its copy is stored. */
export async function dispatch(
  queues: ProjectQueues,
  from: QueueAddress,
  selection: Selection,
  fateOf: (message: Message) => Fate,
): Promise<{ count: number; stayed: number }> {
  const connector = await queues.connector(from.connector);
  if (!connector.take) throw new SetupError(`Connector ${from.connector} cannot take messages from a queue.`);
  const tally = { count: 0, stayed: 0 };
  let matches = 0;

  async function settle(delivery: Delivery): Promise<void> {
    if (!isSelected(delivery.message, selection) || (matches++ > 0 && selection.id !== undefined)) return;
    const fate = fateOf(delivery.message);
    if (fate === 'stay') return void tally.stayed++;
    if (fate === 'delete') await delivery.acknowledge();
    else {
      const target = await queues.connector(fate.to.connector);
      // Another connector would store its empty stand-in.
      if (fate.message.unread && target !== connector)
        throw new Error(`${fate.message.fileName} is larger than maxBodySize, so it cannot leave ${connector.name}.`);
      const to = { kind: 'queue', name: fate.to.name } as const;
      const isAtomic = connector.atomicScope !== undefined && target.atomicScope === connector.atomicScope;
      if (!isAtomic) await store(queues, fate.to.connector, to, fate.message);
      await delivery.acknowledge(isAtomic ? [{ connector: target, to, message: fate.message }] : []);
    }
    tally.count++;
  }

  try {
    const offered = await connector.take(from.name, selection.id, settle);
    // The copies of one topic message share an id, and may share a dead-letter queue.
    if (selection.id !== undefined && offered > 0 && matches === 0) await connector.take(from.name, undefined, settle);
  } catch (error) {
    throw new SetupError(`${queues.explain(error)}\nIt stopped after ${tally.count}. The rest are on ${from.name}.`);
  }
  if (selection.id === undefined || tally.count + tally.stayed > 0) return tally;
  throw new SetupError(`No message ${selection.id} is waiting on ${from.name}. A flow may have taken it.`);
}

export function withoutHeaders(message: Message, ...names: string[]): Message {
  const kept = Object.entries(message.headers).filter(([name]) => !names.includes(name));
  return { ...message, headers: Object.fromEntries(kept) };
}

export function withBody({ unread: _unread, ...message }: Message, body: Uint8Array): Message {
  return { ...message, body };
}
