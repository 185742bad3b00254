import { suggestion, ticked } from '../../rules/nearest.ts';
import { farEndOf } from '../bindings.ts';
import { fieldOf, fieldsOf, type Field, type Item } from '../diagram.ts';
import { addField, addItem, removeField, removeItem, setField } from '../edit.ts';
import { isOutgoing, portsOf, type Link } from '../links.ts';
import { nounOf } from './items.ts';
import { atField, atId, changeTo, fix, type Context } from './rule.ts';

export function links(context: Context): void {
  const { estate } = context;
  for (const link of estate.links) {
    const { item, from, to, inbound } = link;
    if (!from) unknownEnd(context, item, inbound ?? fieldOf(item, 'fromId'), 'fromType');
    if (!to) unknownEnd(context, item, fieldOf(item, 'toId'), 'toType');
    if (inbound) continue;
    if (from && to && !link.kind) illegal(context, item, from, to);
    if (link.kind) checkPort(context, link);
    checkProvider(context, link);
  }
  for (const queue of estate.byId.QUEUE.values()) {
    for (const field of fieldsOf(queue, 'provider'))
      if (!estate.byId.PROVIDER.has(field.value)) unknownProvider(context, queue, field);
  }
}

function unknownEnd({ estate, report, likely }: Context, item: Item, field: Field | undefined, typeTag: string): void {
  if (!field) return;
  const { value: id } = field;
  const isInbound = item.kind === 'application';
  const type = isInbound ? 'QUEUE' : fieldOf(item, typeTag)?.value;
  const [kind, space, noun] = ends[type ?? ''] ?? ends.QUEUE!;
  const meant = likely(id, estate.byId[space].keys());
  const declared = { processId: id, queueId: id, queueName: id, serviceId: id, name: id };
  const message = `The diagram has no ${type && ends[type] ? noun : 'item'} \`${id}\`. ${suggestion(meant, 'Add it, or name another.')}`;
  report('unknown-target', atField(field), message, () => [
    changeTo(meant, field),
    fix(`Add the ${kind} ${id}`, item.file, addItem(item.file, kind, declared)),
    isInbound ? fix('Remove the inbound queue', field.file, removeField(item, field)) : removal(item),
  ]);
}

const ends: Partial<Record<string, readonly [Item['kind'], 'PROCESS' | 'QUEUE' | 'SERVICE', string]>> = {
  PROCESS: ['application', 'PROCESS', 'application or queue connector'],
  QUEUE: ['queue', 'QUEUE', 'queue'],
  SERVICE: ['service', 'SERVICE', 'web service'],
};

function removal(connection: Item) {
  return fix('Remove the connection', connection.file, removeItem(connection));
}

function illegal({ report }: Context, item: Item, from: Item, to: Item): void {
  const between =
    from.kind === 'queue' && to.kind === 'queue'
      ? 'a queue connector'
      : [from, to].some(({ kind }) => kind === 'queue')
        ? 'an application'
        : 'a queue';
  const message = `A connection cannot lead from the ${nounOf(from)} \`${from.id}\` to the ${nounOf(to)} \`${to.id}\`. Put ${between} between them.`;
  report('illegal-connection', atId(item), message, () => [removal(item)]);
}

function checkPort({ report, likely }: Context, link: Link): void {
  const { item, port } = link;
  const [application, side, tag] = isOutgoing(link)
    ? ([link.from!, 'output', 'fromOutputId'] as const)
    : ([link.to!, 'input', 'toInputId'] as const);
  if (application.kind !== 'application') return;
  const ports = portsOf(application, side);
  if (port !== undefined && ports.includes(port)) return;
  const field = fieldOf(item, tag);
  const choices = () =>
    ports.slice(0, 5).map((name) => fix(`Use the ${side} ${name}`, item.file, ...setField(item, tag, name)));
  if (!field)
    return report(
      'missing-field',
      atId(item),
      `Add a \`${tag}\`, to say which ${side} of \`${application.id}\` this is.`,
      choices,
    );
  const meant = likely(field.value, ports);
  const others =
    ports.length > 0 && ports.length <= 5 ? `It has ${ticked(ports, 'and')}.` : `Add it to its \`${side}s\`.`;
  report(
    'unknown-port',
    atField(field),
    `\`${application.id}\` has no ${side} \`${field.value}\`. ${suggestion(meant, others)}`,
    () => [
      changeTo(meant, field),
      fix(
        `Add the ${side} ${field.value} to ${application.id}`,
        application.file,
        addField(application, side, field.value),
      ),
      ...(meant === undefined ? choices() : []),
    ],
  );
}

function checkProvider(context: Context, link: Link): void {
  const field = fieldOf(link.item, 'providerId');
  if (!field) return;
  if (!link.provider) return unknownProvider(context, link.item, field);
  const queue = link.kind && farEndOf(link);
  const allowed = queue ? fieldsOf(queue, 'provider').map(({ value }) => value) : [];
  if (!queue || allowed.length === 0 || allowed.includes(field.value)) return;
  const names = [...new Set(allowed)];
  const message = `The queue \`${queue.id}\` lists only ${ticked(names, 'and')}. Use one of its providers, or add \`${field.value}\` to them.`;
  context.report('provider-not-allowed', atField(field), message, () => [
    fix(`Add ${field.value} to the queue's providers`, queue.file, addField(queue, 'provider', field.value)),
    ...names.slice(0, 5).map((name) => changeTo(name, field)),
  ]);
}

function unknownProvider({ estate, report, likely }: Context, item: Item, field: Field): void {
  const { value: id } = field;
  const meant = likely(id, estate.byId.PROVIDER.keys());
  const tag = fieldOf(item, 'toType')?.value === 'SERVICE' ? 'restServiceConnection' : 'queueConnectionProvider';
  report(
    'unknown-provider',
    atField(field),
    `The diagram has no provider \`${id}\`. ${suggestion(meant, 'Add it, or name another.')}`,
    () => [
      changeTo(meant, field),
      fix(
        `Add the provider ${id}`,
        item.file,
        addItem(item.file, 'provider', { connectionProviderId: id, name: id }, { tag }),
      ),
    ],
  );
}
