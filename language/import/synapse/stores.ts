import type { Element } from '../bus/element.ts';
import { literal } from '../yaml.ts';
import { jmsDestination, rabbitConnector, type Destination } from './brokers.ts';
import { Parameters, peek, type Config } from './config.ts';
import { steering } from './properties.ts';

/** A message store is a queue. One that was in memory or in a table becomes an embedded one. */
export function storeNamed(config: Config, at: Element, name: string): Destination {
  const store = config.find('messageStore', name)?.settle();
  if (!store) config.note(at, `The message store ${name} is in none of the files, so it is an embedded queue.`);
  const kind = store?.get('class') ?? 'InMemory';
  const parameters = new Parameters(store);
  if (/jms/i.test(kind))
    return jmsDestination(config, store!, parameters, parameters.get('store.jms.destination') ?? `${name}_Queue`);
  if (/rabbit/i.test(kind))
    return {
      connector: rabbitConnector(config, store!, parameters),
      kind: 'queue',
      name: literal(parameters.get('store.rabbitmq.queue.name') ?? `${name}_Queue`),
    };
  if (!/InMemory/.test(kind))
    config.note(store!, `The store ${name} is now a plain embedded queue. It was a ${kind.replace(/.*\./, '')}.`);
  return { connector: config.systems.localBroker(), kind: 'queue', name: literal(name) };
}

/** The endpoints that the senders to a store name in `target.endpoint`. */
export function targetsOf(config: Config, store: string): string[] {
  const stores = (each: Element) => each.name === 'store' && peek(each, 'messageStore') === store;
  const senders = [...config.artifacts, ...config.loose].filter((each) => config.reach(each).some(stores));
  const named = senders.flatMap((each) => config.propertiesFrom(each, 'target.endpoint'));
  const isOpen = named.some((each) => peek(each, 'value') === undefined);
  return [
    ...new Set(
      isOpen ? config.all('endpoint').map((each) => peek(each, 'name')) : named.map((each) => peek(each, 'value')),
    ),
  ].filter((name) => name !== undefined);
}

/** A store keeps a message's properties. Those that its processors read travel as headers. */
export function carriedBy(config: Config, store: string): string[] {
  const processors = config.all('messageProcessor').filter((each) => peek(each, 'messageStore') === store);
  const targets = targetsOf(config, store);
  const reached = [...processors, ...targets.flatMap((name) => config.find('endpoint', name) ?? [])].flatMap((each) =>
    config.reach(each),
  );
  const text = reached.flatMap(({ xml }) => xml.attributes.map(({ value }) => value)).join('\n');
  const read = Array.from(
    text.matchAll(/(?:\$ctx:|get-property\(\s*['"]|\{\+?(?=uri\.var\.|query\.param\.))([\w.-]+)/g),
    ([, name]) => name!,
  );
  const carried = read.filter(
    (name) => (config.settable.has(name) || name.startsWith('uri.var.')) && !steering.has(name),
  );
  return [...new Set(carried), ...(targets.length > 1 ? ['target.endpoint'] : [])];
}
