import { duration, template, wholeNumber } from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import { activeMq, type Server } from '../bus/systems.ts';
import type { YamlFields } from '../yaml.ts';
import { kindOf, type App } from './app.ts';
import type { Endpoint } from './endpoint.ts';

/** A property of a Spring bean, as an element or as a `p:` attribute. */
export function beanProperty(bean: Element | undefined, name: string): string | undefined {
  const property = bean?.all('property').find((each) => each.get('name') === name);
  const short = bean?.xml.attributes.find((each) => each.local === name && each.name !== name);
  return property?.get('value') ?? property?.child('value')?.text ?? short?.value;
}

function innerBean(app: App, bean: Element | undefined, name: string): Element | undefined {
  const property = bean?.all('property').find((each) => each.get('name') === name);
  const ref = property?.get('ref') ?? property?.child('ref')?.get('bean') ?? beanProperty(bean, `${name}-ref`);
  return property?.child('bean') ?? app.find(ref);
}

/** The connection factory, from inside any pool or cache around it. */
function factoryOf(app: App, connector: Element | undefined): Element | undefined {
  const outer = app.find(connector?.get('connectionFactory-ref'));
  outer?.get('class');
  const inner = innerBean(app, outer, 'targetConnectionFactory') ?? innerBean(app, outer, 'connectionFactory');
  return inner ?? outer;
}

function brokerUrl(app: App, connector: Element | undefined): string | undefined {
  return connector?.get('brokerURL') ?? beanProperty(factoryOf(app, connector), 'brokerURL');
}

function jmsServer(app: App, connector: Element | undefined): Server | undefined {
  const factory = factoryOf(app, connector);
  if (!connector || !/activemq/i.test(`${connector.name} ${factory?.get('class')}`)) return undefined;
  const setting = (text: string | undefined) => text && template(app.parts(connector, text));
  return activeMq(
    app.resolved(brokerUrl(app, connector) ?? '').replace(/\$\{[^}]*\}/g, ''),
    setting(connector.get('username') ?? beanProperty(factory, 'userName')),
    setting(connector.get('password') ?? beanProperty(factory, 'password')),
  );
}

function amqpServer(app: App, connector: Element | undefined): Server {
  const isSecure = connector?.xml.namespace.endsWith('/amqps');
  const host = app.setting(connector, 'host', 'localhost') ?? 'localhost';
  const port = app.setting(connector, 'port', isSecure ? '5671' : '5672');
  const virtualHost = app.setting(connector, 'virtualHost', '/') ?? '/';
  const path =
    virtualHost === '/' ? '' : `/${virtualHost.includes('${') ? virtualHost : encodeURIComponent(virtualHost)}`;
  return {
    type: 'rabbitmq',
    url: `amqp${isSecure ? 's' : ''}://${host}${port ? `:${port}` : ''}${path}`,
    username: app.setting(connector, 'username'),
    password: app.setting(connector, 'password'),
  };
}

/** The `connector` field for a JMS, VM or AMQP endpoint. */
export function brokerOf(app: App, endpoint: Endpoint): string | undefined {
  const { connector, transport, element } = endpoint;
  if (transport === 'vm') {
    const hasBroker = [...app.globals, ...app.elements].some((each) => /^(?:jms|amqp|wmq):/.test(kindOf(each)));
    return hasBroker ? app.systems.localBroker() : undefined;
  }
  const server = transport === 'amqp' ? amqpServer(app, connector) : jmsServer(app, connector);
  return app.systems.broker(
    connector ?? element,
    connector?.get('name') ?? endpoint.get('connector-ref') ?? transport,
    server,
  );
}

export interface BrokerPolicy {
  /** Each limit on redeliveries that is set. The lowest counts. */
  readonly counts: readonly number[];
  /** The fields of `redelivery` that say how long to wait. */
  readonly waits: YamlFields;
}

/** What the endpoint, its connector and ActiveMQ's client say about redelivery. */
export function policyOf(app: App, endpoint: Endpoint): BrokerPolicy {
  const { connector } = endpoint;
  const bean = innerBean(app, factoryOf(app, connector), 'redeliveryPolicy');
  bean?.settle();
  const url = app.resolved(brokerUrl(app, connector) ?? '');
  const option = (name: string) => {
    const written = beanProperty(bean, name) ?? new RegExp(`redeliveryPolicy\\.${name}=([\\w.-]+)`).exec(url)?.[1];
    return written && app.resolved(written);
  };
  const counts = [
    app.number(connector, 'maxRedelivery'),
    app.number(endpoint.child('idempotent-redelivery-policy'), 'maxRedeliveryCount'),
    wholeNumber(option('maximumRedeliveries')) ?? (bean && 6),
  ].filter((count) => count !== undefined);
  const [first, later] = [wholeNumber(option('initialRedeliveryDelay')), wholeNumber(option('redeliveryDelay'))];
  if (option('useExponentialBackOff') === 'true') {
    const maxDelay = duration(wholeNumber(option('maximumRedeliveryDelay')));
    return {
      counts,
      waits: { delay: duration(first ?? 1000), backoff: Number(option('backOffMultiplier')) || 5, maxDelay },
    };
  }
  if (first === undefined && later === undefined) return { counts, waits: {} };
  const [once, then] = [duration(first ?? 1000), duration(later ?? 1000)];
  return { counts, waits: { delay: once === then ? once : `\${request.attempt == 1 ? '${once}' : '${then}'}` } };
}

/** The connector and the queue for a folder. */
export function folderOf(app: App, endpoint: Endpoint): { connector: string; root: string; queue: string } {
  const type = endpoint.transport;
  const written = endpoint.known('path') ?? /^file:\/\/([^?]*)/.exec(endpoint.address ?? '')?.[1];
  if (written?.includes('#[')) throw new Untranslatable('a folder that is not fixed');
  const [root, queue] = cutPath(written ?? '');
  if (!queue || queue.startsWith('.')) throw new Untranslatable('no folder');
  if (!root && queue.includes('${'))
    app.note(endpoint.element, `${queue} must name a folder inside the connector's \`url\`.`);
  const setting = (text: string) => template(app.parts(endpoint.element, text));
  const port = endpoint.setting('port');
  const server = () => `${type}://${endpoint.setting('host') ?? 'localhost'}${port ? `:${port}` : ''}`;
  const url = type === 'file' ? setting(root || '.') : `${server()}/${setting(root.replace(/^\//, ''))}`;
  const password = endpoint.setting('password');
  return {
    connector: app.systems.folder({ type, url, username: endpoint.setting('user'), password }),
    root,
    queue: setting(queue),
  };
}

/** A path's parent and its last part. */
export function cutPath(path: string): [string, string] {
  const [, parent = '', last = ''] = /^(.*\/)?([^/]+)\/*$/.exec(path.replaceAll('\\', '/')) ?? [];
  return [parent.replace(/(?<=.)\/$/, ''), last];
}
