import { fieldsOf, type Item } from '../../enactor/diagram.ts';
import type { Estate } from '../../enactor/estate.ts';
import { itemKinds, type FieldDeclaration } from '../../enactor/items.ts';
import { portsOf } from '../../enactor/links.ts';
import type { Field, Form } from '../edit/editing.ts';
import type { Path } from '../graph.ts';

/** An item's fields, from its declaration. Below the item, a path is a tag, and a rank if the field repeats. */
export function itemForm(estate: Estate, item: Item, path: Path): Form {
  const fields = Object.entries(itemKinds[item.kind].fields).map(([tag, declared]): Field => {
    const own = fieldsOf(item, tag);
    const common = { name: tag, path: [...path, tag], description: declared.description, isWritten: own.length > 0 };
    const input = (text = '') => ({
      text,
      options: declared.options,
      suggestions: suggestionsFor(estate, item, tag, declared),
    });
    if (!declared.many)
      return {
        ...common,
        required: declared.required,
        isUsual: ['name', 'hostId', 'providerId', 'url'].includes(tag),
        input: input(own[0]?.value),
      };
    const members = own.map(({ value }, rank) => ({
      ...common,
      name: `${tag} ${rank + 1}`,
      path: [...common.path, rank],
      input: input(value),
    }));
    return { ...common, grows: true, fields: members };
  });
  return { fields, lists: [] };
}

export function suggestionsFor(estate: Estate, item: Item, tag: string, { template }: FieldDeclaration): string[] {
  const { PROCESS, QUEUE, SERVICE, PROVIDER } = estate.byId;
  const ends = () => estate.links.find((link) => link.item === item);
  const ports = (end: Item | undefined, side: 'input' | 'output') => (end ? portsOf(end, side) : []);
  if (/hostId$/i.test(tag)) return [...estate.devices];
  if (tag === 'providerId' || tag === 'provider') return [...PROVIDER.keys()];
  if (tag === 'fromId' || tag === 'toId') return [...PROCESS.keys(), ...QUEUE.keys(), ...SERVICE.keys()];
  if (tag === 'inboundQueues') return [...QUEUE.keys()];
  if (tag === 'fromOutputId') return ports(ends()?.from, 'output');
  if (tag === 'toInputId') return ports(ends()?.to, 'input');
  return template ? Array.from(estate.properties?.properties.keys() ?? [], (key) => `\${${key}}`) : [];
}
