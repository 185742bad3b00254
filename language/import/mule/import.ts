import { addHttpFlow, routePath, type Route } from '../bus/common.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import { arriving } from '../bus/flow.ts';
import type { Step } from '../bus/prune.ts';
import { readSources } from '../bus/sources.ts';
import { ImportError, type Imported, type SourceText } from '../result.ts';
import { withComment, type YamlFields } from '../yaml.ts';
import { App, holderOf, kindOf, MuleFlow } from './app.ts';
import { calleeFor, descriptionOf, groupOf, processorsOf } from './calls.ts';
import { responseOf } from './http.ts';
import { asksForReplies } from './outbound.ts';
import { sequence } from './sequence.ts';
import { guarded, strategiesOf } from './strategies.ts';
import { sourceOf, sourcesOf, type Source } from './triggers.ts';

/** Turns the XML and .properties files of a Mule 3 application into a project. */
export function importMule(sources: readonly SourceText[], projectName: string): Imported {
  const app = new App(readSources(sources, 'mule'), sequence);
  const flows = app.globals.filter((each) => /^(?:sub-)?flow$/.test(kindOf(each)));
  // Batch jobs, Mule 2's services and the patterns hold work too.
  const others = app.globals.filter((each) =>
    /^(?:batch:job|model|pattern:.*|simple-service|bridge)$/.test(kindOf(each)),
  );
  if (flows.length + others.length === 0)
    throw new ImportError(
      `There is no flow in ${app.sources.roots[0]!.file.name}. Give the files that hold the flows too.`,
    );
  const started = flows.filter((flow) => addTriggered(app, flow.read()));
  for (const flow of flows) if (!started.includes(flow) && !app.callees.has(flow)) calleeFor(app, flow, false, []);
  for (const each of others)
    app.draft.addFlow(groupOf(each), app.flowNames.take(each.get('name') ?? each.name, 'flow'), {
      steps: [app.notImported(each)],
    });
  return app.finish(
    projectName,
    'Mule 3',
    app.globals.filter((each) => !flows.includes(each)),
  );
}

/** Adds a flow for each source of a Mule flow. It is false if that only runs when it is called. */
function addTriggered(app: App, owner: Element): boolean {
  if (owner.parts.some((each) => kindOf(each) === 'apikit:console')) {
    app.note(owner, "APIkit's console is left out. `millrace export openapi` describes the flows.");
    return true;
  }
  return sourcesOf(owner)
    .map((element) => addFor(app, owner, element))
    .includes(true);
}

function addFor(app: App, owner: Element, element: Element): boolean {
  const [title, group] = [owner.get('name') ?? 'flow', groupOf(owner)];
  let source: Source;
  try {
    source = sourceOf(app, element.read());
  } catch (error) {
    if (!(error instanceof Untranslatable)) throw error;
    const flow = new MuleFlow(app, title);
    const first = withComment(
      app.notImported(element, error.message),
      'This started the flow. Give the flow a `trigger` in its place.',
    );
    const { steps, onError } = guarded(flow, [first, ...flow.process(processorsOf(owner))], strategiesOf(app, owner));
    app.draft.addFlow(group, app.flowNames.take(title, 'flow'), flow.finish({}, steps, onError));
    return true;
  }
  if (source.kind === 'call') return false;
  const routes = source.kind === 'http' ? apiRoutes(app, owner, source.route) : [];
  for (const each of routes.length > 0 ? routes : [undefined]) {
    const name = app.flowNames.take(each?.title ?? title, 'flow');
    const fields = (head: YamlFields) =>
      app.inside(owner, () => triggered(app, owner, element, source, head, each?.flow));
    // Its place comes before those of the flows that it calls.
    app.draft.addFlow(group, name, {});
    if (source.kind === 'http') addHttpFlow(app, element, group, name, each?.route ?? source.route, fields);
    else app.draft.addFlow(group, name, fields({}));
  }
  return true;
}

/** APIkit's routes are flows with names such as `get:/orders/{id}:config`. */
function apiRoutes(app: App, owner: Element, base: Route): { title: string; flow: Element; route: Route }[] {
  const router = owner.descendants().find((each) => kindOf(each) === 'apikit:router');
  return (router ? app.globals : []).flatMap((flow) => {
    const [, method, path, config] =
      /^(\w+):(\/[^:]*)(?::[^:/]+\/[^:]+)?(?::(.*))?$/.exec(flow.name === 'flow' ? (flow.get('name') ?? '') : '') ?? [];
    if (!method || (config ?? router!.get('config-ref')) !== router!.get('config-ref')) return [];
    const whole = routePath(app, [base.path.replace(/\{\w+\*\}$/, ''), path!], (name) => app.variable(name));
    return [{ title: `${method} ${path}`, flow, route: { ...base, methods: [method.toUpperCase()], path: whole } }];
  });
}

function triggered(
  app: App,
  owner: Element,
  element: Element,
  source: Source,
  head: YamlFields,
  route?: Element,
): YamlFields {
  const isScheduled = source.kind === 'schedule';
  const flow = new MuleFlow(
    app,
    owner.get('name') ?? 'flow',
    isScheduled ? { ...arriving, payload: 'null', body: 'null' } : arriving,
  );
  const { endpoint } = source;
  flow.route = route;
  flow.isConsuming = flow.isTransacted = 'policy' in source;
  const opening = translated(flow, element, () => [
    ...flow.process(endpoint?.processors ?? []),
    ...(source.first?.(flow) ?? []),
  ]);
  const main = [
    ...opening,
    ...flow.process(processorsOf(owner)),
    ...translated(flow, element, () => flow.process(endpoint?.responseProcessors ?? [])),
    ...translated(flow, element, () => source.last?.(flow) ?? []),
  ];
  const { steps, onError, delivery } = guarded(flow, main, strategiesOf(app, owner), source);
  let response: YamlFields | undefined;
  const unanswered = translated(flow, element, () => {
    response =
      source.kind === 'http'
        ? responseOf(flow, element)
        : flow.isConsuming && asksForReplies(app)
          ? flow.outgoing()
          : undefined;
    return [];
  });
  const concurrency = app.number(
    holderOf([endpoint?.holder('numberOfConsumers'), endpoint?.connector], 'numberOfConsumers'),
    'numberOfConsumers',
  );
  const { notImported, remark } = app.leftovers(element);
  const trigger =
    'fields' in source
      ? { [source.kind]: { ...source.fields, ...delivery, dedupe: flow.dedupe } }
      : (head.trigger as YamlFields);
  const isStopped = app.resolved(owner.get('initialState') ?? '') === 'stopped';
  if (isStopped) app.note(owner, 'The original starts stopped, so this flow has `exclude: true`.');
  const top = {
    description: descriptionOf(route ?? owner),
    exclude: isStopped || undefined,
    trigger: withComment(trigger, remark),
    concurrency: flow.isConsuming ? concurrency : undefined,
  };
  return flow.finish(
    top,
    [...notImported, ...(endpoint?.unreadSteps() ?? []), ...unanswered, ...steps],
    onError,
    response,
  );
}

/** Steps for a part of the source. Unlike `translate`, it leaves the rest of the element to be read later. */
function translated(flow: MuleFlow, element: Element, steps: () => Step[]): Step[] {
  try {
    return steps();
  } catch (error) {
    if (!(error instanceof Untranslatable)) throw error;
    return [flow.app.notImported(element, error.message)];
  }
}
