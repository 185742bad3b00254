import { duration, field, textTerm, valueOf } from '../bus/code.ts';
import { redeliveryOf } from '../bus/common.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import { ifRead, type Step } from '../bus/prune.ts';
import { literal, type YamlFields } from '../yaml.ts';
import { assemble, faultSequenceNamed, type Mediation } from './assemble.ts';
import { nameOf, Parameters, peek, type Config } from './config.ts';
import { publishTo } from './addresses.ts';
import { answerOf, toNamed } from './endpoints.ts';
import type { SynapseFlow } from './flow.ts';
import { reformat, setElement } from './payloads.ts';
import { variableFor } from './properties.ts';
import { either, handlerOf, namedSequence, sequenceIn, stillFailed, take, vanish } from './sequences.ts';
import { unlessOff } from './services.ts';
import { sendToTarget } from './sending.ts';
import { carriedBy, storeNamed, targetsOf } from './stores.ts';

/** What one kind of processor does with each message in its store. */
interface Processing {
  readonly queue?: YamlFields;
  readonly head?: YamlFields;
  readonly handler?: string | undefined;
  readonly remarks: readonly string[];
  readonly mediate: (flow: SynapseFlow) => Mediation;
}

function sampling(config: Config, at: Element, parameters: Parameters): Processing {
  const key = parameters.get('sequence');
  if (!key) throw new Untranslatable('no sequence');
  const named = config.find('sequence', key);
  const throttle = {
    requests: parameters.number('concurrency') || 1,
    per: duration(parameters.number('interval') || 1000),
  };
  return {
    head: { throttle },
    handler: named && peek(named, 'onError'),
    remarks: [],
    // The caller has had its answer.
    mediate: (flow) => ({ steps: () => namedSequence(flow, at, key), outSequence: () => vanish(flow) }),
  };
}

function forwarding(config: Config, at: Element, parameters: Parameters, store: string): Processing {
  // WSO2 moved the class, and gave it other defaults than Apache's.
  const isWso2 = at.required('class').includes('.impl.');
  const attempts = parameters.number('max.delivery.attempts', 'max.deliver.attempts') ?? (isWso2 ? 4 : -1);
  const interval = parameters.number('interval');
  const delay = (isWso2 ? parameters.number('client.retry.interval') : interval) ?? 1000;
  const [reply, fault, deactivate] = ['reply', 'fault', 'deactivate'].map((name) =>
    parameters.get(`message.processor.${name}.sequence`),
  );
  const accept = parameters
    .get('non.retry.status.codes')
    ?.match(/\b[45]\d\d\b/g)
    ?.map(Number);
  const [nextStore, failStore] = [
    parameters.get('message.target.store.name'),
    parameters.get('message.processor.failMessagesStore'),
  ];
  const own = at.get('targetEndpoint') ?? parameters.get('target.endpoint');
  const targets = own ? [own] : targetsOf(config, store);
  const fate = parameters.is('max.delivery.drop', 'max.deliver.drop') ? 'dropped the message' : 'stopped';
  parameters.get('throttle');
  const forward = (flow: SynapseFlow, key: string): Step[] => {
    const send = () => {
      const { steps, result } = answerOf(flow, toNamed(flow, at, key, { wantsAnswer: reply !== undefined, accept }));
      if (!result || !reply) return steps;
      return [...steps, take(flow, result), ...flow.as({ phase: 'out' }, () => namedSequence(flow, at, reply))];
    };
    const named = config.find('endpoint', key);
    return named ? flow.translate(named, send) : send();
  };
  const steps = (flow: SynapseFlow) => {
    if (nextStore) return [publishTo(flow, storeNamed(config, at, nextStore))];
    if (targets.length < 2) return forward(flow, targets[0] ?? `${store} target`);
    const unknown = { error: 'NO_ADDRESS', message: 'The message names no known target.endpoint.', redeliver: false };
    return [
      flow.point({ targetEndpoint: header('target.endpoint') }),
      ...flow.bySlot(
        'targetEndpoint',
        targets,
        (key) => forward(flow, key),
        () => [flow.fail(unknown)],
      ),
    ];
  };
  const faultSequence = (flow: SynapseFlow) => {
    const run = (key: string | undefined) => (key ? flow.through(faultSequenceNamed(flow, key), () => []) : []);
    const last = () =>
      either(
        flow,
        { code: deactivate ? 'request.lastAttempt' : 'false' },
        () => run(deactivate),
        () => [],
      );
    return [
      flow.point({ rollback: 'true' }),
      ...run(fault),
      ...(flow.slots ? last() : []),
      ...(flow.slots ? [flow.fail(stillFailed)] : []),
    ];
  };
  return {
    queue: {
      ordered: true,
      redelivery: redeliveryOf({ count: attempts < 0 ? -1 : Math.max(attempts - 1, 0), delay }),
      deadLetter: failStore && storeNamed(config, at, failStore).name,
    },
    remarks: [
      ...(attempts >= 0 && !failStore
        ? [
            `After ${attempts} attempts the original ${fate}. Here the message goes to the dead-letter queue, and the next one runs.`,
          ]
        : []),
      ...(interval ? [`Messages are forwarded as they come, not every ${duration(interval)}.`] : []),
    ],
    mediate: (flow) => ({ steps: () => steps(flow), faultSequence: () => faultSequence(flow) }),
  };
}

const header = (name: string) => field({ code: 'request.headers' }, name).code;

/** Adds the flow that `translate` gives, or else one that holds the element as it is. */
function addWhole(config: Config, at: Element, translate: () => YamlFields): void {
  let flow: YamlFields;
  try {
    flow = translate();
  } catch (error) {
    if (!(error instanceof Untranslatable)) throw error;
    flow = { steps: [config.notImported(at, error.message)] };
  }
  config.draft.addFlow(nameOf(at), config.flowNames.take(nameOf(at), 'flow'), flow);
}

export function addProcessor(config: Config, at: Element): void {
  addWhole(config, at, () => {
    const [kind, store, parameters] = [at.required('class'), at.required('messageStore'), new Parameters(at)];
    if (!/^org\.apache\.synapse\..*(?:Sampling|Forwarding)Processor$/.test(kind))
      throw new Untranslatable('a Java class');
    const { queue, head, handler, remarks, mediate } = (kind.includes('Sampling') ? sampling : forwarding)(
      config,
      at,
      parameters,
      store,
    );
    const { connector, name } = storeNamed(config, at, store);
    const isOff = parameters.get('is.active') === 'false';
    const start = { kind: 'message', handler, remarks: [...remarks, parameters.leftOut()] } as const;
    const flow = assemble(
      config,
      at,
      { trigger: { queue: { connector, name, ...queue } }, ...head },
      start,
      (builder) => {
        const carried = carriedBy(config, store).filter((property) => property !== 'target.endpoint');
        const set = Object.fromEntries(
          carried.map((property) => [variableFor(builder, property), valueOf(header(property))]),
        );
        for (const variable of Object.keys(set)) builder.assigned.add(variable);
        return { ...mediate(builder), lead: [ifRead(set)], owners: [at] };
      },
    );
    return unlessOff(config, at, isOff, flow);
  });
}

/** A task that puts a message into a sequence or a proxy. */
export function addTask(config: Config, task: Element): void {
  addWhole(config, task, () => {
    if (!task.required('class').endsWith('.MessageInjector')) throw new Untranslatable('a Java class');
    const properties = new Map(task.all('property').map((each) => [each.settle().get('name'), each]));
    const value = (name: string) => properties.get(name)?.get('value');
    const timing = task.child('trigger')?.settle();
    const [cron, seconds, count] = [
      timing?.get('cron'),
      Number(timing?.get('interval')),
      timing?.is('once') ? 1 : Number(timing?.get('count')),
    ];
    const schedule = cron
      ? { cron: literal(cron) }
      : {
          every: duration(Math.round(seconds * 1000) || 1000),
          repeat: count > 0 ? count : seconds > 0 ? undefined : 1,
        };
    const target =
      value('injectTo') === 'proxy' ? config.find('proxy', value('proxyName') ?? '')?.child('target') : undefined;
    if (value('injectTo') === 'proxy' && !target) throw new Untranslatable('a proxy that is in none of the files');
    const key = (value('injectTo') === 'sequence' && value('sequenceName')) || 'main';
    const first = Object.fromEntries(
      ['to', 'soapAction'].map((name) => [name, value(name) ? textTerm(value(name)!).code : 'null']),
    );
    const handler = target && handlerOf(config, target, 'inSequence');
    return assemble(config, task, { trigger: { schedule } }, { kind: 'called', first, handler }, (flow) => {
      flow.maybeSoap = false;
      const message = properties.get('message');
      const run = () =>
        target
          ? [...(sequenceIn(flow, target, 'inSequence')?.() ?? []), ...sendToTarget(flow, target)]
          : namedSequence(flow, task, key);
      const steps = () => [
        ...(message?.children.length ? setElement(flow, message) : []),
        ...reformat(flow, value('format')),
        ...run(),
      ];
      const main = key === 'main' ? config.find('sequence', key) : undefined;
      return {
        steps,
        outSequence: target ? sequenceIn(flow, target, 'outSequence') : main && (() => flow.mediate(main.parts)),
      };
    });
  });
}
