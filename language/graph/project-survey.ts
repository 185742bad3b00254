import { applicationOf, linksOfPort, outputNamed } from '../enactor/bindings.ts';
import { estateQueues } from '../enactor/locate.ts';
import { traceRoute } from '../enactor/route.ts';
import { connectorTypes } from '../flow/connector.ts';
import { stepsOf, type Flow } from '../flow/flow.ts';
import type { ModelNode } from '../flow/model.ts';
import type { Step } from '../flow/step.ts';
import { defaultDeadLetter, splitHeld } from '../flow/triggers/queue.ts';
import { topicMatcher } from '../flow/triggers/topic.ts';
import { isBuiltIn, type Project } from '../project/project.ts';
import type { SourceFile, Span } from '../source/span.ts';
import { pathTo } from '../source/yaml-path.ts';
import { oneLine, shortUrl } from './draw/text.ts';
import { triggerKindsOf, triggerLook } from './flow/flow-looks.ts';
import { present, textAt, words } from './flow/written.ts';
import type { GraphLink, Look, NodeContent, Place } from './graph.ts';
import { placeFinder, type PlaceFinder } from './place-finder.ts';

interface Relation extends Pick<GraphLink, 'style' | 'place'> {
  readonly from: string;
  readonly to: string;
  readonly label?: string;
}

const systemLooks = {
  listener: { icon: 'cloud', tone: 'green', kind: 'Listener' },
  http: { icon: 'globe', tone: 'blue', kind: 'HTTP service' },
  sql: { icon: 'database', tone: 'teal', kind: 'Database' },
} as const;

/** Finds what a project's flows talk to. */
export class Survey {
  readonly nodes = new Map<string, NodeContent>();
  readonly relations = new Map<string, Relation>();
  readonly #project: Project;
  readonly #finders: ReadonlyMap<SourceFile, PlaceFinder>;
  readonly #subscriptions: (Omit<Relation, 'from'> & { connector: string; pattern: string; site: ModelNode })[] = [];

  constructor(project: Project) {
    this.#project = project;
    this.#finders = new Map(project.files.map((file) => [file, placeFinder(file)]));
    const flows = [...project.flows].filter(([, flow]) => !flow.exclude);
    for (const [name, flow] of flows) this.#flow(name, flow);
    for (const [name, flow] of flows) {
      this.#trigger(name, flow);
      for (const step of stepsOf(flow)) if (!step.exclude) this.#step(`flow:${name}`, step, flow);
      for (const owner of [flow, flow.response, ...stepsOf(flow)]) {
        for (const handler of owner?.handlers ?? []) this.#handOver(`flow:${name}`, handler.goto, 'goes to', handler);
      }
    }
    this.#subscribe();
    for (const [name, connector] of project.connectors) if (!isBuiltIn(connector)) this.#system(name);
  }

  #flow(name: string, flow: Flow): void {
    const { icon, title } = triggerLook(flow.trigger?.$node, triggerKindsOf(flow.$node)[0]);
    const isConsumer = flow.trigger?.queue ?? flow.trigger?.topic;
    const look: Look = {
      icon: isConsumer || icon === 'globe' ? 'play-circle' : icon,
      tone: 'purple',
      kind: 'Flow',
      title: oneLine(name),
      detail: isConsumer ? `from ${title}` : title,
    };
    this.#add({ ...look, id: `flow:${name}`, role: 'flow', shape: 'card', opens: name }, flow);
  }

  #trigger(name: string, { trigger }: Flow): void {
    const to = `flow:${name}`;
    const { http, queue, topic } = trigger ?? {};
    if (http) this.#relate(this.#system(http.connector), to, http);
    if (trigger?.input) this.#input(to, trigger);
    const consumer = queue ?? topic;
    if (!consumer) return;
    const { connector } = consumer;
    const source = consumer.name ?? heldName(consumer.holder?.default);
    if (queue) this.#relate(this.#channel('queue', connector, source, queue), to, queue);
    else this.#subscriptions.push({ connector, pattern: source, to, style: 'main', site: consumer });
    const deadLetter = consumer.deadLetter ?? defaultDeadLetter(topic ? (topic.subscription ?? name) : source);
    this.#relate(to, this.#channel('dead letters', connector, deadLetter), undefined, 'error');
  }

  #input(to: string, trigger: NonNullable<Flow['trigger']>): void {
    const { application, name, deadLetter } = trigger.input!;
    this.#relate(this.#port('input', `${application}.${name}`, trigger), to, trigger);
    const { estate } = this.#project;
    const links = estate ? linksOfPort(estate, applicationOf(estate, application), 'input', name) : [];
    for (const { connector, name: source } of estateQueues(this.#project, links)) {
      const letters = this.#channel('dead letters', connector, deadLetter ?? defaultDeadLetter(source));
      this.#relate(to, letters, undefined, 'error');
    }
  }

  /** An output leads on to the inputs and web services at the ends of its route through the diagram. */
  #output(written: string, step: Step, flow: Flow): string {
    const { estate } = this.#project;
    const { application, name } = estate ? outputNamed(estate, written, flow) : { name: written };
    if (!application) return this.#port('output', written, step);
    const from = this.#port('output', `${application.id}.${name}`, step);
    for (const { end, link, to } of traceRoute(estate!, application, name).flatMap(({ hops }) => hops)) {
      if (end === 'consumed') this.#relate(from, this.#port('input', `${to.id}.${link.port}`));
      if (end === 'called') this.#relate(from, this.#site(oneLine(to.id)));
    }
    return from;
  }

  #step(from: string, step: Step, flow: Flow): void {
    const { http, publish, sql, call } = step;
    this.#handOver(from, call?.flow, 'calls', step);
    this.#handOver(from, step.goto, 'goes to', step);
    if (sql) this.#relate(from, this.#system(sql.connector), step);
    const output = textAt((publish ?? http)?.$node, 'output');
    if (output) return this.#relate(from, this.#output(output, step, flow), step);
    if (http?.connector) this.#relate(from, this.#system(http.connector), step);
    else if (http) this.#relate(from, this.#site(hostOf(textAt(http.$node, 'url')), step), step);
    if (!publish) return;
    const kind = publish.topic ? 'topic' : 'queue';
    const name = textAt(publish.$node, kind) || heldName(publish.holder?.default);
    this.#relate(from, this.#channel(kind, publish.connector ?? 'broker', name, step), step);
  }

  #handOver(from: string, flow: string | undefined, label: string, site: ModelNode): void {
    if (this.nodes.has(`flow:${flow}`)) this.#relate(from, `flow:${flow}`, site, 'jump', label);
  }

  /** A pattern is drawn only when it matches no topic that the project publishes to. */
  #subscribe(): void {
    const published = [...this.nodes.values()].filter(({ role }) => role === 'topic');
    for (const { connector, pattern, to, site } of this.#subscriptions) {
      const matches = topicMatcher(pattern);
      const topics = published.filter(({ id, title }) => id.startsWith(`topic:${connector}:`) && matches(title));
      const sources = topics.length ? topics.map(({ id }) => id) : [this.#channel('topic', connector, pattern, site)];
      for (const from of sources) this.#relate(from, to, site);
    }
  }

  #channel(kind: 'queue' | 'topic' | 'dead letters', connector: string, name: string, site?: ModelNode): string {
    const role = kind === 'topic' ? 'topic' : 'queue';
    const look = (
      {
        queue: { icon: 'inbox', tone: 'orange', kind: 'Queue' },
        topic: { icon: 'broadcast', tone: 'orange', kind: 'Topic' },
        'dead letters': { icon: 'error', tone: 'red', kind: 'Dead letters' },
      } as const
    )[kind];
    const id = `${role}:${connector}:${name}`;
    const detail = oneLine(`${look.kind} on ${connector}`);
    return this.#add(
      { ...look, id, role, shape: 'terminal', title: oneLine(name), detail, queue: { connector, name } },
      site,
    );
  }

  #system(name: string): string | undefined {
    const connector = this.#project.connectors.get(name);
    const category = connector && connectorTypes[connector.type].category;
    if (!connector || !category || category === 'queue') return undefined;
    const look = systemLooks[category];
    const where = connector.type === 'listener' ? `port ${connector.port}` : hostOf(textAt(connector.$node, 'url'));
    const detail = category === 'sql' ? words(connector.type, where) : present(look.kind, where).join(', ');
    const content = { ...look, title: oneLine(name), detail: category === 'http' && where ? where : detail };
    return this.#add({ ...content, id: `connector:${name}`, role: 'system', shape: 'card' }, connector);
  }

  #site(host: string, step?: Step): string {
    const look = { ...systemLooks.http, title: host, detail: systemLooks.http.kind };
    return this.#add({ ...look, id: `site:${host}`, role: 'system', shape: 'card' }, step);
  }

  #port(side: 'input' | 'output', name: string, site?: ModelNode): string {
    const kind = `Application ${side}`;
    const look = { icon: 'plug', tone: 'blue', kind, title: oneLine(name), detail: kind } as const;
    return this.#add({ ...look, id: `${side}:${name}`, role: 'system', shape: 'card' }, site);
  }

  #add(node: NodeContent, site: ModelNode | undefined): string {
    const isImplied = !/^(flow|connector):/.test(node.id);
    if (!this.nodes.has(node.id)) this.nodes.set(node.id, { ...node, isImplied, place: site && this.#placeOf(site) });
    return node.id;
  }

  #relate(from?: string, to?: string, site?: ModelNode, style: Relation['style'] = 'main', label?: string): void {
    const id = `${from} → ${to}`;
    if (!from || !to || this.relations.has(id)) return;
    this.relations.set(id, { from, to, style, label, place: site && this.#placeOf(site) });
  }

  #placeOf({ $file, $node, $key, $field }: ModelNode): Place | undefined {
    const file = this.#project.files.find((each) => each === $file);
    const path = file && pathTo(file.document.root, $node);
    if (!path) return undefined;
    const span: Span =
      $key && typeof path.at(-1) === 'string' && $field ? { start: $key.start, end: $node.end } : $node;
    return this.#finders.get($file)?.(path, span);
  }
}

const heldName = (written = '') => splitHeld(written).name;
const hostOf = (url: string) => /^\$\{\s*([\w.]+)/.exec(url)?.[1] ?? shortUrl(url).split('/')[0]!;
