import type { Element } from '../bus/element.ts';
import { readSources } from '../bus/sources.ts';
import { ImportError, type Imported, type SourceText } from '../result.ts';
import { assemble } from './assemble.ts';
import { Config, nameOf, peek, settingsRoots } from './config.ts';
import { toEndpoint } from './endpoints.ts';
import type { SynapseFlow } from './flow.ts';
import { templateBody } from './mediators.ts';
import { addProcessor, addTask } from './processors.ts';
import { callOut } from './sending.ts';
import { namedSequence, respond } from './sequences.ts';
import { addApi, addInbound, addMain, addProxy, addWildcardBases } from './services.ts';

const entries = {
  proxy: addProxy,
  api: addApi,
  inboundEndpoint: addInbound,
  messageProcessor: addProcessor,
  task: addTask,
};

/** Turns WSO2 or Synapse artifacts, with any axis2.xml, broker.xml and jndi.properties, into a project. */
export function importSynapse(sources: readonly SourceText[], projectName: string): Imported {
  const config = new Config(readSources(sources, 'synapse', settingsRoots));
  for (const [kind, add] of Object.entries(entries)) for (const element of config.all(kind)) add(config, element);
  addMain(config);
  addWildcardBases(config);
  addUnused(config);
  for (const element of config.skipped) {
    const doesSomething = [element, ...element.descendants()].some(
      ({ name }) => !/^(?:send|drop|respond|description|(?:in|out|fault)Sequence)$/.test(name),
    );
    if (doesSomething && !config.used.has(element))
      config.note(element, `Left out, since no message gets there: <${element.name}>.`);
  }
  const loose = config.loose.filter((each) => !config.used.has(each));
  const imported = config.finish(projectName, 'WSO2 or Synapse', [
    ...config.artifacts.filter((each) => !config.used.has(each)),
    ...loose,
  ]);
  if (imported.flows === 0)
    throw new ImportError(
      `${sources[0]!.name} holds no proxy, API, sequence or endpoint. Give the files that use it too.`,
    );
  return imported;
}

/** What no flow has copied in becomes a flow with no trigger. Those that others name come last, as they may be used by then. */
function addUnused(config: Config): void {
  const all = ['sequence', 'template', 'endpoint'].flatMap((kind) => config.all(kind));
  const named = new Set(all.flatMap((each) => config.reach(each).slice(1)));
  for (const element of [...all.filter((each) => !named.has(each)), ...all.filter((each) => named.has(each))]) {
    const isEndpointTemplate = element.name === 'template' && element.children.some(({ name }) => name === 'endpoint');
    if (config.used.has(element) || isEndpointTemplate) continue;
    const remarks = [`Nothing in these files starts ${nameOf(element)}, so its flow has no trigger.`];
    const flow = assemble(
      config,
      element,
      {},
      { kind: 'called', handler: peek(element, 'onError'), remarks },
      (builder) => ({ steps: () => stepsOf(builder, element) }),
    );
    config.draft.addFlow(nameOf(element), config.flowNames.take(nameOf(element), 'flow'), flow);
  }
}

function stepsOf(flow: SynapseFlow, element: Element) {
  if (element.name === 'sequence') return namedSequence(flow, element, nameOf(element));
  if (element.name === 'template') return templateBody(flow, element);
  const steps = flow.translate(element, () =>
    callOut(
      flow,
      (manner) => toEndpoint(flow, element, manner, true),
      () => undefined,
    ),
  );
  return flow.slots ? [...steps, ...respond(flow)] : steps;
}
