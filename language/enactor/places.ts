import { attributeOf } from '../source/xml-tree.ts';
import { fieldOf, type Item } from './diagram.ts';
import type { Estate } from './estate.ts';
import { hostsIn } from './hosts.ts';
import { isOutgoing, type Link } from './links.ts';

/** `local` keeps queues on the device, `http` reaches those of another, and a `broker` belongs to no device. */
export type Reach = 'local' | 'http' | 'broker';

const transports: readonly { title: string; reach: Reach; factory: RegExp }[] = [
  { title: 'HTTP', reach: 'http', factory: /http/i },
  { title: 'JMS', reach: 'broker', factory: /jms|activemq/i },
  { title: 'Kafka', reach: 'broker', factory: /kafka/i },
  { title: 'Google Pub/Sub', reach: 'broker', factory: /google|pubsub/i },
  { title: 'Kinesis', reach: 'broker', factory: /kinesis/i },
  { title: 'SFTP', reach: 'broker', factory: /ftp/i },
  { title: 'Database', reach: 'local', factory: /jdbc|database/i },
  { title: 'File', reach: 'local', factory: /file/i },
];

/** The messaging system of a queue provider, if its factory or its endpoint's type tells. */
export function transportOf(provider: Item | undefined): { title: string; reach: Reach } | undefined {
  const className = fieldOf(provider, 'connectionFactoryClassName')?.value ?? '';
  const clues = [
    className.slice(className.lastIndexOf('.') + 1),
    className,
    attributeOf(provider?.endpoint, 'type')?.value ?? '',
  ];
  for (const clue of clues) {
    const transport = transports.find(({ factory }) => factory.test(clue));
    if (transport) return transport;
  }
  return undefined;
}

function reachOf({ provider }: Link): Reach {
  return transportOf(provider)?.reach ?? 'local';
}

/** The device type whose queue a link reaches when it is used on `device`. Undefined if the queue is on none. */
export function queueDevice(estate: Estate, link: Link, device: string): string | undefined {
  const reach = reachOf(link);
  if (reach !== 'http') return reach === 'local' ? device : undefined;
  const writes = isOutgoing(link);
  const local = estate.linksAt((writes ? link.to : link.from)!).filter((other) => reachOf(other) === 'local');
  // A writer means a device that reads the queue, and a reader one that writes it.
  const users = [...local.filter((other) => isOutgoing(other) !== writes), ...local].flatMap(({ devices }) => devices);
  if (users.length === 0) return undefined;
  const named = hostsIn(fieldOf(link.item, writes ? 'toHostId' : 'fromHostId'), estate);
  return users.find((user) => named?.includes(user)) ?? users.find((user) => user !== device) ?? device;
}

/** The items that may hold the endpoint of a call, the nearest first. */
export function endpointHolders({ to, provider }: Link): Item[] {
  return [provider, to, to?.owner].filter((item) => item?.endpoint) as Item[];
}
