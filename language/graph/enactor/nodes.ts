import { fieldOf, fieldsOf, labelOf, type Item } from '../../enactor/diagram.ts';
import type { Estate } from '../../enactor/estate.ts';
import { resolved } from '../../enactor/evaluate.ts';
import { hostsIn } from '../../enactor/hosts.ts';
import { itemKinds, type ItemKind } from '../../enactor/items.ts';
import { isServiceProvider, portsOf } from '../../enactor/links.ts';
import { transportOf } from '../../enactor/places.ts';
import { oneLine, shortUrl } from '../draw/text.ts';
import { present, words } from '../flow/written.ts';
import type { Look, NodeContent, Place } from '../graph.ts';
import { placeFinder } from '../place-finder.ts';

export const itemLooks: Readonly<Record<ItemKind, Pick<Look, 'icon' | 'tone'> & Pick<NodeContent, 'role' | 'shape'>>> =
  {
    application: { icon: 'window', tone: 'purple', role: 'application', shape: 'card' },
    queue: { icon: 'inbox', tone: 'orange', role: 'queue', shape: 'terminal' },
    connector: { icon: 'arrow-swap', tone: 'teal', role: 'connector', shape: 'card' },
    service: { icon: 'globe', tone: 'blue', role: 'service', shape: 'card' },
    group: { icon: 'group-by-ref-type', tone: 'blue', role: 'provider', shape: 'card' },
    provider: { icon: 'plug', tone: 'green', role: 'provider', shape: 'card' },
    connection: { icon: 'link', tone: 'red', role: 'provider', shape: 'card' },
  };

/** Finds where any item of an estate is written. Its path is its rank among the items of its file. */
export function itemPlaces({ diagrams }: Estate): (item: Item) => Place {
  const finders = new Map(diagrams.map((diagram) => [diagram, placeFinder(diagram)]));
  const ranks = new Map(diagrams.flatMap(({ items }) => items.map(({ element }, rank) => [element, rank] as const)));
  return ({ file, element }) => finders.get(file)!([ranks.get(element)!], element);
}

export function nodeIdOf({ kind, id, element }: Item): string {
  return `${kind}:${id || `@${element.start}`}`;
}

export function contentOf(item: Item, estate: Estate): NodeContent {
  const { kind } = item;
  const text = (tag: string) => oneLine(resolved(fieldOf(item, tag), estate) ?? fieldOf(item, tag)?.value ?? '');
  const title = oneLine(labelOf(item)) || itemKinds[kind].title;
  const common = {
    ...itemLooks[isServiceProvider(item) ? 'service' : kind],
    id: nodeIdOf(item),
    kind: itemKinds[kind].title,
    title,
  };
  const hosts = () => oneLine(hostsIn(fieldOf(item, 'hostId'), estate)?.join(', ') ?? 'All devices');
  switch (kind) {
    case 'application': {
      const inbound = fieldsOf(item, 'inboundQueues').map(({ value }) => value);
      const inputs = [...new Set([...portsOf(item, 'input'), ...inbound])];
      return { ...common, detail: hosts(), inputs, outputs: portsOf(item, 'output') };
    }
    case 'connector':
      return {
        ...common,
        detail: hosts(),
        chips: present(Number(text('pollInterval')) > 0 && `every ${text('pollInterval')} ms`),
      };
    case 'queue':
      return { ...common, detail: item.id === title ? 'Queue' : oneLine(item.id), queue: { name: text('queueName') } };
    case 'connection':
      return { ...common, title: `${text('fromId')} → ${text('toId')}`, kind: 'Connection with a missing end' };
    default:
      return {
        ...common,
        detail: transportOf(item)?.title ?? words(text('httpMethod'), shortUrl(text('url'))),
      };
  }
}
