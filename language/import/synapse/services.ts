import { field, valueOf } from '../bus/code.ts';
import { addHttpFlow, routePath, type Route } from '../bus/common.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import { ifRead, type Step } from '../bus/prune.ts';
import { methods as knownMethods } from '../bus/systems.ts';
import { literal, withComment, type YamlFields } from '../yaml.ts';
import { assemble, faultSequenceNamed, type Mediation, type Start } from './assemble.ts';
import { nameOf, Parameters, peek, type Config } from './config.ts';
import type { SynapseFlow } from './flow.ts';
import { listenOn } from './listeners.ts';
import { variableFor } from './properties.ts';
import { sendToTarget } from './sending.ts';
import { handlerOf, namedSequence, sequenceIn } from './sequences.ts';

type Mediate = (flow: SynapseFlow) => Mediation;

const queryText =
  "join(flatten(map(entries(request.query), each => map(list(each.value), one => concat(urlEncode(each.key), '=', urlEncode(one))))), '&')";

/** A flow that is not to run is left out, as it was. */
export function unlessOff(config: Config, at: Element, isOff: boolean, flow: YamlFields): YamlFields {
  return isOff
    ? withComment(
        { exclude: true, ...flow },
        config.note(at, `${nameOf(at)} was switched off, so its flow has \`exclude: true\`.`),
      )
    : flow;
}

const isOff = (at: Element) => at.get('startOnLoad') === 'false' || at.is('suspend');

function serve(
  config: Config,
  at: Element,
  title: string,
  route: Partial<Route> & Pick<Route, 'path'>,
  start: Omit<Start, 'kind'>,
  mediate: Mediate,
  port?: number,
): void {
  const usualPort = new Parameters(config.transport('transportReceiver', 'http')).number('port') ?? 8280;
  const methods = route.methods ?? [];
  const first = { method: methods.length === 1 ? `'${methods[0]}'` : 'request.method', ...start.first };
  const connector = config.systems.listener(at, port ?? usualPort);
  const off = isOff(at);
  const group = at.name === 'resource' ? title.split('\n')[0]! : title;
  const name = config.flowNames.take(title, 'flow');
  const base = /^(.*)\/\{\w+\*\}$/.exec(route.path)?.[1];
  if (base !== undefined && !off)
    config.wildcards.push({ group, name, route: { connector, methods, path: base || '/' } });
  addHttpFlow(config, at, group, name, { connector, methods, path: route.path }, (head) =>
    unlessOff(config, at, off, assemble(config, at, head, { ...start, kind: 'http', first }, mediate)),
  );
}

/** A flow on a broker or folder. If there is no such trigger, the steps are still translated. */
function consume(
  config: Config,
  at: Element,
  transport: string,
  parameters: Parameters,
  handler: string | undefined,
  mediate: Mediate,
): void {
  const off = isOff(at);
  const add = (flow: YamlFields) =>
    config.draft.addFlow(nameOf(at), config.flowNames.take(nameOf(at), 'flow'), unlessOff(config, at, off, flow));
  let listener;
  try {
    listener = listenOn(config, at, transport, parameters);
  } catch (error) {
    if (!(error instanceof Untranslatable)) throw error;
    const lead = [config.notImported(at, error.message)];
    return add(assemble(config, at, {}, { kind: 'called', handler }, (flow) => ({ ...mediate(flow), lead })));
  }
  const { head, remarks = [], ...start } = listener;
  add(
    assemble(
      config,
      at,
      head,
      { ...start, kind: 'message', handler, remarks: [...remarks, parameters.leftOut()] },
      mediate,
    ),
  );
}

function sequencesOf(flow: SynapseFlow, owner: Element): Mediation {
  const key = owner.get('faultSequence');
  return {
    steps: sequenceIn(flow, owner, 'inSequence') ?? (() => []),
    outSequence: sequenceIn(flow, owner, 'outSequence'),
    faultSequence: key ? faultSequenceNamed(flow, key) : sequenceIn(flow, owner, 'faultSequence'),
  };
}

function tlsRemark(isOnlySecure: boolean): string | undefined {
  return isOnlySecure ? 'The original took only HTTPS. Give the listener `tls`.' : undefined;
}

export function addProxy(config: Config, proxy: Element): void {
  const target = proxy.child('target') ?? proxy;
  const transports = (proxy.get('transports') || 'http')
    .toLowerCase()
    .split(/[\s,]+/)
    .filter((each) => each && each !== 'local');
  const parameters = new Parameters(proxy);
  const handler = handlerOf(config, target, 'inSequence');
  const mediate: Mediate = (flow) => {
    const sequences = sequencesOf(flow, target);
    return { ...sequences, steps: () => [...sequences.steps(), ...sendToTarget(flow, target)], owners: [proxy] };
  };
  const others = transports.filter((each) => !/^https?$/.test(each));
  for (const transport of others) consume(config, proxy, transport, parameters, handler, mediate);
  if (others.length > 0 && others.length === transports.length) return;
  const path = routePath(config, [parameters.get('ServiceURI') ?? `services/${nameOf(proxy)}`], (name) =>
    config.capture(name),
  );
  const remarks = [
    tlsRemark(transports.includes('https') && !transports.includes('http')),
    others.length > 0 ? undefined : parameters.leftOut(),
  ];
  serve(config, proxy, nameOf(proxy), { path }, { handler, remarks }, mediate);
}

function addResource(
  config: Config,
  api: Element,
  resource: Element,
  context: string,
  lead: readonly Step[],
  remark: string | undefined,
): void {
  const [written = '', query = ''] = (resource.get('uri-template') ?? resource.get('url-mapping') ?? '/*')
    .replace('{?', '?{')
    .split('?');
  const captures: string[] = [];
  const variable = (name: string) => (
    config.names.for(`variable uri.var.${name}`, name),
    config.variable(`uri.var.${name}`)
  );
  const capture = (name: string) => (captures.push(variable(name)), captures.at(-1)!);
  // A capture may be a part of a segment, as in `{id}.json`. It is held back from `routePath`, which knows only whole ones.
  const parts: string[] = [];
  const marked = written.replace(/(?<=^|\/)([\w.:-]*)\{([\w.-]+)\}([\w.:-]*)(?=\/|$)/g, (whole, before, name, after) =>
    before || after ? `\0${parts.push(`${before}{${capture(name)}}${after}`) - 1}` : whole,
  );
  const path = routePath(config, [context, marked], capture)
    .split('/')
    .map((segment) => (segment.startsWith('\0') ? parts[Number(segment.slice(1))] : segment))
    .join('/');
  const methods = (resource.get('methods') ?? '')
    .toUpperCase()
    .split(/[\s,]+/)
    .filter((each) => knownMethods.includes(each));
  const start = {
    handler: handlerOf(config, resource, 'inSequence'),
    first: { soapAction: 'null' },
    remarks: [remark, tlsRemark(resource.get('protocol') === 'https')],
  };
  serve(
    config,
    resource,
    `${nameOf(api)}\n${methods.length === 1 ? methods[0]!.toLowerCase() : ''} ${written}`,
    { path, methods },
    start,
    (flow) => {
      flow.maybeSoap = false;
      const inQuery = Array.from(query.matchAll(/(?:([^&={}]+)=)?\{\+?([^{}]+)\}/g)).flatMap(([, key, names]) =>
        names!
          .split(',')
          .map((name) => [
            variableFor(flow, `uri.var.${name}`),
            valueOf(field({ code: 'request.query' }, key ?? name).code),
          ]),
      );
      for (const name of [...captures, ...inQuery.map(([name]) => name as string)]) flow.assigned.add(name);
      const postfix = `concat(substring(request.path, ${encodeURI(routePath(config, [context], variable)).replace(/^\/$/, '').length}), length(request.query) > 0 ? '?' : '', ${queryText})`;
      const sequences = sequencesOf(flow, resource);
      const known = () => [
        ifRead({ ...Object.fromEntries(inQuery), [config.shadow('postfix')]: valueOf(postfix) }),
        flow.point({ postfix: config.shadow('postfix') }),
      ];
      return { ...sequences, steps: () => [...known(), ...sequences.steps()], owners: [resource], lead };
    },
  );
}

export function addApi(config: Config, api: Element): void {
  const [version = '', versionType] = [api.get('version'), api.get('version-type')];
  const context =
    (api.get('context') ?? '').replace('{version}', version) + (versionType === 'url' ? `/${version}` : '');
  const resources = api.all('resource').map((each) => each.settle());
  if (api.child('handlers')?.parts.length === 0) api.child('handlers')!.settle();
  const { notImported, remark } = config.leftovers(api);
  for (const resource of resources) addResource(config, api, resource, context, notImported, remark);
}

export function addInbound(config: Config, inbound: Element): void {
  const parameters = new Parameters(inbound);
  const protocol = inbound.get('protocol') ?? inbound.get('class') ?? '';
  const [key, onError] = [inbound.get('sequence'), inbound.get('onError')];
  const handler = handlerOf(config, inbound, 'sequence');
  const mediate: Mediate = (flow) => {
    const run = () => namedSequence(flow, inbound, key || 'main');
    const isTwoWay = config.reach(inbound).some(({ name }) => name === 'out');
    return {
      steps: run,
      outSequence: isTwoWay ? run : undefined,
      faultSequence: onError ? faultSequenceNamed(flow, onError) : undefined,
      owners: [inbound],
    };
  };
  if (!/^https?$/.test(protocol)) return consume(config, inbound, protocol, parameters, handler, mediate);
  const port = parameters.number('inbound.http.port');
  serve(
    config,
    inbound,
    nameOf(inbound),
    { path: everyPath(config) },
    { handler, remarks: [tlsRemark(protocol === 'https'), parameters.leftOut()] },
    mediate,
    port,
  );
}

const everyPath = (config: Config) => routePath(config, ['*'], (name) => config.capture(name));

/** The main sequence takes each request that nothing else does, and then the answer to what it sends. */
export function addMain(config: Config): void {
  const main = config.find('sequence', 'main');
  const at = main ?? config.loose[0];
  if (!at) return;
  serve(config, at, 'main', { path: everyPath(config) }, { handler: main && peek(main, 'onError') }, (flow) => {
    const run = () => flow.mediate(main ? main.parts : config.loose);
    main?.get('onError');
    return { steps: run, outSequence: run };
  });
}

/** Synapse's `/*` also matches the path before it, where ours needs one more segment. Named routes have been claimed by now. */
export function addWildcardBases(config: Config): void {
  for (const { group, name, route } of config.wildcards) {
    for (const method of route.methods.length > 0 ? route.methods : [undefined]) {
      if (!config.systems.claimRoute(route.connector, method ?? 'ANY', route.path)) continue;
      const http = { connector: route.connector, method, path: literal(route.path) };
      config.draft.addFlow(group, config.flowNames.take(`${name} base`), {
        trigger: { http },
        steps: [{ goto: name }],
      });
    }
  }
}
