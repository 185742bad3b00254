import type { XmlElement } from '../source/xml-tree.ts';
import type { Diagram, Item, PropertiesFile } from './diagram.ts';
import type { Scope } from './evaluate.ts';
import { hostsIn } from './hosts.ts';
import type { ItemKind } from './items.ts';
import { linksOf, type Link } from './links.ts';

/** Items of different spaces may share an id. */
export type IdSpace = 'PROCESS' | 'QUEUE' | 'SERVICE' | 'PROVIDER';

export const idSpaces: Partial<Record<ItemKind, IdSpace>> = {
  application: 'PROCESS',
  connector: 'PROCESS',
  queue: 'QUEUE',
  service: 'SERVICE',
  provider: 'PROVIDER',
};

/** What links are resolved against. */
export interface Parts {
  /** Extensions first, the base last. */
  readonly diagrams: readonly Diagram[];
  readonly properties: PropertiesFile | undefined;
  /** Those that are in force, less connections. One that an extension repeats has the fields of both. */
  readonly items: readonly Item[];
  readonly byId: Readonly<Record<IdSpace, ReadonlyMap<string, Item>>>;
  /** Every device type that is named, in order. */
  readonly devices: readonly string[];
}

/** A diagram with its extensions and properties, as one. */
export interface Estate extends Parts {
  /** One for each connection and inbound queue. One that an extension overrides is on no device. */
  readonly links: readonly Link[];
  /** The legal links in force that start or end at an item. */
  linksAt(item: Item): readonly Link[];
}

/** The device type of an estate that names none. */
const onlyDevice = 'LOCAL';

export function createEstate(diagrams: readonly Diagram[], properties?: PropertiesFile): Estate {
  const parts: Parts = { diagrams, properties, ...merge(diagrams), devices: devicesNamed(diagrams, { properties }) };
  const links = linksOf(parts);
  const byItem = new Map<Item | undefined, Link[]>(parts.items.map((item) => [item, []]));
  for (const link of links) {
    if (link.kind && link.devices.length > 0) for (const end of [link.from, link.to]) byItem.get(end)?.push(link);
  }
  return { ...parts, links, linksAt: (item) => byItem.get(item) ?? [] };
}

function devicesNamed(diagrams: readonly Diagram[], scope: Scope): string[] {
  const devices = new Set<string>();
  for (const { fields } of diagrams.flatMap(({ items }) => items)) {
    for (const field of fields) {
      if (field.tag === 'hostId' || field.tag.endsWith('HostId'))
        hostsIn(field, scope)?.forEach((host) => devices.add(host));
    }
  }
  return devices.size > 0 ? [...devices] : [onlyDevice];
}

function merge(diagrams: readonly Diagram[]): Pick<Parts, 'items' | 'byId'> {
  const byId: Record<IdSpace, Map<string, Item>> = {
    PROCESS: new Map(),
    QUEUE: new Map(),
    SERVICE: new Map(),
    PROVIDER: new Map(),
  };
  const items = new Map<XmlElement, Item>();
  for (const item of diagrams.flatMap((diagram) => diagram.items)) {
    if (item.kind === 'connection') continue;
    const space = idSpaces[item.kind];
    const known = space && item.id ? byId[space] : undefined;
    const first = known?.get(item.id);
    if (first?.file === item.file) continue;
    const merged = first
      ? { ...first, fields: [...first.fields, ...item.fields], endpoint: first.endpoint ?? item.endpoint }
      : item;
    known?.set(item.id, merged);
    items.set(merged.element, merged);
  }
  return { items: [...items.values()], byId };
}
