import { duration, template, wholeNumber } from '../bus/code.ts';
import { routePath, type Route } from '../bus/common.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import type { Step } from '../bus/prune.ts';
import type { YamlFields } from '../yaml.ts';
import { kindOf, placeholder, type App, type MuleFlow } from './app.ts';
import { brokerOf, cutPath, folderOf, policyOf, type BrokerPolicy } from './brokers.ts';
import { Endpoint, endpointsIn } from './endpoint.ts';
import { Watermark } from './watermark.ts';

/** What starts a flow. */
export type Source = {
  readonly endpoint?: Endpoint;
  readonly first?: (flow: MuleFlow) => Step[];
  readonly last?: (flow: MuleFlow) => Step[];
} & (
  | { readonly kind: 'http'; readonly route: Route }
  | { readonly kind: 'schedule'; readonly fields: YamlFields }
  | {
      readonly kind: 'queue' | 'topic';
      readonly fields: YamlFields;
      readonly policy: BrokerPolicy;
      readonly endpoint: Endpoint;
    }
  // A VM endpoint that answers: its senders call the flow.
  | { readonly kind: 'call' }
);

export function isSource(element: Element): boolean {
  return /^(?:http:listener|poll|composite-source)$|(?:^|:)inbound-endpoint$/.test(kindOf(element));
}

export function sourcesOf(flow: Element): Element[] {
  return flow.parts.filter(isSource).flatMap((each) => (each.name === 'composite-source' ? each.parts : [each]));
}

export function sourceOf(app: App, element: Element): Source {
  if (element.name === 'listener') return { kind: 'http', route: listenerRoute(app, element) };
  if (element.name === 'poll') return poll(app, element);
  const endpoint = new Endpoint(app, element);
  const { transport } = endpoint;
  if (transport === 'quartz') return quartz(app, endpoint);
  if (/^(?:http|jetty|servlet)$/.test(transport))
    return { kind: 'http', route: endpointRoute(app, endpoint), endpoint };
  if (transport === 'vm' && endpoint.waitsForReply) return { kind: 'call' };
  const { kind, ...fields } = destinationOf(app, endpoint);
  return {
    kind,
    fields: { ...fields, contentType: endpoint.known('mimeType') },
    policy: policyOf(app, endpoint),
    endpoint,
  };
}

function destinationOf(app: App, endpoint: Endpoint): YamlFields & { kind: 'queue' | 'topic' } {
  const { transport, element } = endpoint;
  if (/^(?:file|s?ftp)$/.test(transport)) return folder(app, endpoint);
  if (transport === 'amqp') return amqp(app, endpoint);
  if (!/^(?:jms|vm|wmq)$/.test(transport)) throw new Untranslatable();
  const { kind, name } = endpoint.destination;
  const setting = template(app.parts(element, kind === 'topic' ? name.replace(/>$/, '#') : name, fallbackName(name)));
  return { kind, connector: brokerOf(app, endpoint), name: setting, subscription: endpoint.known('durableName') };
}

/** The queue for a placeholder that no file gives a value: its own key. */
export function fallbackName(name: string): string | undefined {
  return /^\$\{([\w.-]+)\}$/.exec(name)?.[1];
}

function amqp(app: App, endpoint: Endpoint): YamlFields & { kind: 'queue' | 'topic' } {
  const [connector, exchange] = [brokerOf(app, endpoint), exchangeOf(endpoint)];
  const queue = endpoint.setting('queueName', fallbackName(endpoint.get('queueName') ?? ''));
  // Only a topic joins a sender that names no queue to its receivers, on every broker.
  const isSentToByKey = endpointsIn(app, app.elements, 'outbound').some(
    (sender) => sender.transport === 'amqp' && exchangeOf(sender) === exchange && !sender.get('queueName'),
  );
  if (exchange && (!queue || isSentToByKey)) {
    const name = (endpoint.get('exchangeType') !== 'fanout' && endpoint.setting('routingKey')) || '#';
    return { kind: 'topic', connector, name, exchange, subscription: queue, options: amqpOptions(endpoint, false) };
  }
  if (!queue) throw new Untranslatable('no queueName');
  return { kind: 'queue', connector, name: queue, options: amqpOptions(endpoint, true) };
}

export function exchangeOf(endpoint: Endpoint): string | undefined {
  return endpoint.known('exchangeName') === 'AMQP.DEFAULT.EXCHANGE'
    ? undefined
    : endpoint.setting('exchangeName') || undefined;
}

export function amqpOptions(endpoint: Endpoint, isQueue: boolean): string | undefined {
  for (const known of ['queueDurable', 'exchangeDurable']) endpoint.get(known);
  const options = {
    exchange: isQueue && exchangeOf(endpoint),
    exchangeType: endpoint.setting('exchangeType'),
    routingKey: isQueue && exchangeOf(endpoint) && endpoint.setting('routingKey'),
  };
  return (
    Object.entries(options)
      .flatMap(([name, value]) => (value ? [`${name}=${value}`] : []))
      .join('&') || undefined
  );
}

function folder(app: App, endpoint: Endpoint): YamlFields & { kind: 'queue' } {
  const { connector, root, queue } = folderOf(app, endpoint);
  const patterns =
    app.resolved(endpoint.child('filename-wildcard-filter')?.required('pattern') ?? '').match(/[^\s,]+/g) ?? [];
  const moveTo = endpoint.known('moveToDirectory');
  const [archiveRoot, archive] = cutPath(moveTo ?? '');
  if (moveTo && archiveRoot !== root)
    app.note(endpoint.element, `Finished files move to ${archive} beside ${queue}, not to ${moveTo}.`);
  endpoint.get('responseTimeout');
  return {
    kind: 'queue',
    connector,
    name: queue,
    pattern: patterns.length > 1 ? `{${patterns.join(',')}}` : patterns[0],
    minAge: duration(endpoint.number('fileAge')),
    poll: duration(endpoint.number('pollingFrequency') || undefined),
    archive: moveTo && template(app.parts(endpoint.element, archive)),
  };
}

function listenerOn(app: App, at: Element, port: string | undefined, isSecure: boolean): string | undefined {
  const written = port === undefined ? '8081' : template(app.parts(at, port, app.sparePort(port)));
  return app.systems.listener(at, wholeNumber(written) ?? written, isSecure);
}

function pathOf(app: App, at: Element, pieces: readonly (string | undefined)[]): string {
  const known = pieces.map((piece) =>
    app.resolved(piece ?? '').replace(placeholder, (_, key: string) => {
      app.note(at, `No .properties file gives ${key}, so the path has that name in its place.`);
      return key;
    }),
  );
  return routePath(app, known, (name) => app.capture(name));
}

function listenerRoute(app: App, element: Element): Route {
  // A configuration that is not in the files belongs to a domain.
  const config = app.find(element.get('config-ref'));
  config?.get('host');
  return {
    connector: listenerOn(app, config ?? element, config?.get('port'), config?.get('protocol') === 'HTTPS'),
    methods:
      app
        .resolved(element.get('allowedMethods') ?? '')
        .toUpperCase()
        .match(/\w+/g) ?? [],
    path: pathOf(app, element, [config?.get('basePath'), element.get('path')]),
  };
}

function endpointRoute(app: App, endpoint: Endpoint): Route {
  const [, port, path] = /^\w+:\/\/[^/:]*(?::([^/]+))?([^?]*)/.exec(endpoint.address ?? '') ?? [];
  for (const known of ['host', 'exchange-pattern', 'connector-ref']) endpoint.get(known);
  return {
    connector: listenerOn(app, endpoint.element, endpoint.get('port') ?? port, endpoint.isSecure),
    methods: [],
    // The older transport answers below its path too.
    path: pathOf(app, endpoint.element, [endpoint.get('path') ?? path, '*']),
  };
}

const unitLengths: Readonly<Record<string, number>> = {
  SECONDS: 1000,
  MINUTES: 60_000,
  HOURS: 3_600_000,
  DAYS: 86_400_000,
};

function poll(app: App, element: Element): Source {
  const [fixed, cron] = [element.child('fixed-frequency-scheduler'), element.child('cron-scheduler')];
  const unit = unitLengths[app.resolved(fixed?.get('timeUnit') ?? '')] ?? 1;
  const time = (attribute: string, usual: number) =>
    duration((app.number(fixed ?? element, attribute) ?? 0) * unit || usual);
  const fields = cron
    ? { cron: cronOf(app, cron, cron.required('expression')), timeZone: app.setting(cron, 'timeZone') }
    : { every: time('frequency', 1000), initialDelay: time('startDelay', 0) };
  const inner = element.parts.filter(({ name }) => !/scheduler$|^watermark$/.test(name));
  const written = element.child('watermark');
  if (!written) return { kind: 'schedule', fields, first: (flow) => flow.process(inner) };
  const watermark = new Watermark(written);
  return {
    kind: 'schedule',
    fields,
    first: (flow) => watermark.around(flow, () => flow.process(inner)),
    last: (flow) => (flow.slots ? watermark.store(flow) : []),
  };
}

function quartz(app: App, endpoint: Endpoint): Source {
  const [cron, count] = [endpoint.get('cronExpression'), endpoint.number('repeatCount') ?? -1];
  const [every, initialDelay] = [
    duration(endpoint.number('repeatInterval') || 1000),
    duration(endpoint.number('startDelay')),
  ];
  for (const known of ['jobName', 'responseTimeout', 'connector-ref']) endpoint.get(known);
  const payload = endpoint.child('event-generator-job')?.child('payload');
  return {
    kind: 'schedule',
    // Quartz counts the repeats after the first run.
    fields: cron
      ? { cron: cronOf(app, endpoint.element, cron) }
      : { every, initialDelay, repeat: count < 0 ? undefined : count + 1 },
    first: (flow) => (payload ? flow.setPayload(template(app.parts(payload, payload.text))) : []),
  };
}

/** Quartz numbers the weekdays from 1, for Sunday. */
function cronOf(app: App, at: Element, written: string): string {
  const known = app.resolved(written).trim();
  if (known.includes('${')) return template(app.parts(at, written));
  const fields = known.split(/\s+/);
  if (fields.length < 6 || /[LW]/.test(fields[3]!) || /[L#]/.test(fields[5]!))
    throw new Untranslatable(`the pattern ${known}`);
  return fields
    .with(
      5,
      fields[5]!.replace(/(?<!\/)[1-7]/g, (day) => String(Number(day) - 1)),
    )
    .join(' ');
}
