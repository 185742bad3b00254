import { fieldOf, fieldsOf, type Diagram, type Field, type Item } from './diagram.ts';
import type { IdSpace, Parts } from './estate.ts';
import { devicesOf, hostsIn } from './hosts.ts';

/** The six kinds of link, named for what the application or connector does. */
const linkKinds = {
  'application queue': 'write',
  'queue application': 'read',
  'application service': 'call',
  'service application': 'serve',
  'queue connector': 'poll',
  'connector queue': 'forward',
} as const;
export type LinkKind = (typeof linkKinds)[keyof typeof linkKinds];

export interface Link {
  /** The connection, or the application that lists an inbound queue. */
  readonly item: Item;
  /** Set if the link is one of an application's inbound queues. */
  readonly inbound?: Field;
  readonly from: Item | undefined;
  readonly to: Item | undefined;
  /** Undefined if an end is missing or the link is illegal. */
  readonly kind: LinkKind | undefined;
  /** The output or input of the application. */
  readonly port: string | undefined;
  readonly provider: Item | undefined;
  /** The device types on which its application or connector uses it. */
  readonly devices: readonly string[];
}

/** Undefined if the two may not be linked. A REST or SOAP connection may stand for a service. */
export function linkKindBetween(from: Item, to: Item): LinkKind | undefined {
  const [a, b] = [from, to].map((item) => (isServiceProvider(item) ? 'service' : item.kind));
  return (linkKinds as Partial<Record<string, LinkKind>>)[`${a} ${b}`];
}

export function isServiceProvider(item: Item): boolean {
  return item.kind === 'provider' && item.element.local !== 'queueConnectionProvider';
}

/** Whether the application or connector is at the start of the link. */
export function isOutgoing({ kind }: Pick<Link, 'kind'>): boolean {
  return kind === 'write' || kind === 'call' || kind === 'forward';
}

export function portsOf(application: Item, side: 'input' | 'output'): string[] {
  return [...new Set(fieldsOf(application, side).map(({ value }) => value))];
}

export function linksOf(parts: Parts): Link[] {
  const taken = new Map<string, Diagram>();
  const connections = parts.diagrams.flatMap(({ items }) => items.filter(({ kind }) => kind === 'connection'));
  const links = connections.map((item) => linkOf(item, parts));
  return [
    ...(parts.diagrams.length > 1 ? links.map((link) => lessOverridden(link, taken)) : links),
    ...inboundLinks(parts),
  ];
}

const endSpaces: readonly IdSpace[] = ['PROCESS', 'QUEUE', 'SERVICE', 'PROVIDER'];

/** The items that one end of a connection may mean, the one that its type suggests first. */
function candidates(connection: Item, idTag: string, typeTag: string, { byId }: Parts): Item[] {
  const id = fieldOf(connection, idTag)?.value ?? '';
  const hint = fieldOf(connection, typeTag)?.value.toUpperCase();
  const found: Item[] = [];
  for (const space of endSpaces) {
    const item = byId[space].get(id);
    if (item && (space !== 'PROVIDER' || isServiceProvider(item))) found[space === hint ? 'unshift' : 'push'](item);
  }
  return found;
}

function linkOf(item: Item, parts: Parts): Link {
  const starts = candidates(item, 'fromId', 'fromType', parts);
  const ends = candidates(item, 'toId', 'toType', parts);
  const from = starts.find((start) => ends.some((end) => linkKindBetween(start, end))) ?? starts[0];
  const to = ends.find((end) => from && linkKindBetween(from, end)) ?? ends[0];
  const kind = from && to && linkKindBetween(from, to);
  const provider = parts.byId.PROVIDER.get(fieldOf(item, 'providerId')?.value ?? '');
  if (!kind) return { item, from, to, kind, provider, port: undefined, devices: parts.devices };
  const [process, side, portTag, hostTag] = isOutgoing({ kind })
    ? ([from, 'output', 'fromOutputId', 'fromHostId'] as const)
    : ([to, 'input', 'toInputId', 'toHostId'] as const);
  const port =
    process.kind === 'application' ? (fieldOf(item, portTag)?.value ?? onlyOne(portsOf(process, side))) : undefined;
  const hosts = hostsIn(fieldOf(item, hostTag), parts);
  const devices = devicesOf(process, parts).filter((device) => hosts?.includes(device) ?? true);
  return { item, from, to, kind, port, provider, devices };
}

function onlyOne(names: readonly string[]): string | undefined {
  return names.length === 1 ? names[0] : undefined;
}

/** On each device, the first diagram that links a port has it to itself. */
function lessOverridden(link: Link, taken: Map<string, Diagram>): Link {
  if (!link.kind) return link;
  const devices = link.devices.filter((device) => {
    const key = JSON.stringify([isOutgoing(link), (isOutgoing(link) ? link.from : link.to)?.id, link.port, device]);
    if (!taken.has(key)) taken.set(key, link.item.file);
    return taken.get(key) === link.item.file;
  });
  return { ...link, devices };
}

function inboundLinks(parts: Parts): Link[] {
  const queues = parts.byId.QUEUE;
  const byName = new Map([...queues.values()].reverse().map((queue) => [fieldOf(queue, 'queueName')?.value, queue]));
  return parts.items.flatMap((item) =>
    fieldsOf(item, 'inboundQueues').map((inbound): Link => {
      const from = queues.get(inbound.value) ?? byName.get(inbound.value);
      return {
        item,
        inbound,
        from,
        to: item,
        kind: from && 'read',
        port: inbound.value,
        provider: undefined,
        devices: devicesOf(item, parts),
      };
    }),
  );
}
