import { duration, valueOf, type Term } from '../bus/code.ts';
import { redeliveryOf } from '../bus/common.ts';
import { Untranslatable } from '../bus/element.ts';
import { ifRead, type Step } from '../bus/prune.ts';
import { withComment } from '../yaml.ts';
import type { MuleFlow, Processor, Processors } from './app.ts';
import { called, copied, flowRef, processorsOf } from './calls.ts';
import { transactionOf } from './endpoint.ts';
import { accepts } from './filters.ts';
import { foreach, itemsOf } from './items.ts';
import { conditionOf } from './mel.ts';
import { enriched } from './message.ts';
import { outboundEndpoint, requestReply } from './outbound.ts';
import { isStrategy } from './strategies.ts';

// Routers and scopes: the processors that hold others.

function within<Result>(flow: MuleFlow, isTransacted: boolean, translate: () => Result): Result {
  const before = flow.isTransacted;
  flow.isTransacted = isTransacted;
  try {
    return translate();
  } finally {
    flow.isTransacted = before;
  }
}

function beside(flow: MuleFlow, steps: () => Step[]): Step {
  return { async: true, steps: within(flow, false, () => flow.aside(steps).steps) };
}

const choice: Processor = (flow, element) =>
  flow.choose(
    element.all('when', 'otherwise').map((branch) => {
      const expression = branch.get('expression');
      const test = branch.name === 'when' && expression === undefined ? branch.parts[0] : undefined;
      const steps = () => flow.process(branch.parts.filter((part) => part !== test));
      if (branch.name === 'otherwise') return { steps };
      try {
        return { when: test ? accepts(flow, test) : conditionOf(flow, branch, branch.required('expression')), steps };
      } catch (error) {
        if (!(error instanceof Untranslatable)) throw error;
        // The branch keeps its steps, so that only its condition is left to write.
        const { description, notImported } = flow.app.notImported(branch, error.message);
        const opening = /^<(?:"[^"]*"|'[^']*'|[^>])*>/.exec(String(notImported))![0];
        return {
          when: { code: "env.CONDITION == 'not imported'" },
          steps: () => [
            withComment(
              { description, notImported: test ? notImported : opening },
              'Write this as the condition above.',
            ),
            ...steps(),
          ],
        };
      }
    }),
  );

/** All routes get the same message, and the payload becomes the list of their results. */
function toAll(parallel: boolean): Processor {
  return (flow, element) => {
    const [kept, restore] = flow.keep();
    const routes = processorsOf(element).filter(({ name }) => name !== 'custom-aggregation-strategy');
    const results = routes.map(() => flow.app.names.take('route result'));
    const branches = routes.map((route, index) => {
      const ended = () => (flow.slots ? [ifRead({ [results[index]!]: valueOf(flow.slot('body')) })] : []);
      return { steps: flow.aside(() => [...flow.process([route]), ...ended()]).steps };
    });
    const list = `[${results.join(', ')}]`;
    const timeout = duration(flow.app.number(element, 'timeout') || undefined);
    const fanOut = { ...(!parallel && { parallel, stopOnError: true }), branches };
    return [kept, { fanOut, timeout }, ...restore(), flow.point({ payload: list, body: list, contentType: 'null' })];
  };
}

const untilSuccessful: Processor = (flow, element) => {
  const { app } = flow;
  const delay =
    app.number(element, 'millisBetweenRetries') ?? (app.number(element, 'secondsBetweenRetries') ?? 60) * 1000;
  const retry = redeliveryOf({ count: app.number(element, 'maxRetries') ?? 5, delay });
  const [failure, deadLetters] = [element.get('failureExpression'), element.get('deadLetterQueue-ref')];
  element.get('objectStore-ref');
  const retried = () => {
    const [kept, restore] = flow.keep();
    const giveUp =
      deadLetters === undefined ? undefined : flow.aside(() => outboundEndpoint(flow, app.need(deadLetters))).steps;
    const work = flow.process(processorsOf(element));
    const afresh = flow.aside(restore).steps;
    const steps = [...afresh, ...work];
    const unsuccessful = () => [flow.fail({ error: 'UNSUCCESSFUL', status: 502 })];
    if (failure !== undefined && flow.slots)
      steps.push(...flow.choose([{ when: conditionOf(flow, element, failure), steps: unsuccessful }]));
    const handlers: Step[] = [{ on: 'error', retry }];
    if (giveUp) handlers.push({ on: 'error', steps: [afresh[0]!, ...giveUp].filter((step) => !isEmptySet(step)) });
    return { steps: [kept, { steps, handlers }], restore };
  };
  if (element.is('synchronous')) return retried().steps;
  if (!flow.isConsuming)
    return [
      withComment(
        beside(flow, () => retried().steps),
        app.note(
          element,
          'The retries are kept in memory. To survive a restart, publish to a queue and use `redelivery`.',
        ),
      ),
    ];
  const {
    steps: [kept, group],
    restore,
  } = retried();
  const remark = app.note(
    element,
    'The original goes on at once. Here the flow waits, so that the message stays on its queue until this has succeeded.',
  );
  return [kept!, withComment(group!, remark), ...restore()];
};

const isEmptySet = ({ set }: Step) => set !== undefined && Object.keys(set).length === 0;

const firstSuccessful: Processor = (flow, element) => {
  if (element.get('failureExpression') !== undefined) throw new Untranslatable('failureExpression');
  const pending = flow.app.names.take('pending');
  const [kept, restore] = flow.keep();
  const routes = flow.either(
    element.parts.map((route, index) => () => [
      ...(index > 0 ? restore() : []),
      ...flow.process([route]),
      ...(flow.slots ? [{ set: { [pending]: false } }] : []),
    ]),
  );
  const handlers = [{ on: 'error', set: { [pending]: true } }];
  return [
    kept,
    ...routes.map((steps, index) => ({
      when: index > 0 ? pending : undefined,
      steps,
      handlers: index < routes.length - 1 ? handlers : undefined,
    })),
  ];
};

const transactional: Processor = (flow, element) => {
  const transaction = transactionOf(flow, element.get('action') ?? 'ALWAYS_BEGIN');
  // Only a flow has `onError`.
  if (element.parts.some(isStrategy)) return called(flow, element, { transaction });
  return [{ transaction, steps: within(flow, /begin/.test(transaction ?? ''), () => flow.process(element.parts)) }];
};

const enricher: Processor = (flow, element) => {
  const [kept, restore] = flow.keep();
  const steps = flow.process(element.parts.filter(({ name }) => name !== 'enrich'));
  const rules = element.get('target') === undefined ? element.all('enrich') : [element];
  const values = rules.map((rule): [string, Term] => [rule.required('target'), itemsOf(flow, rule, 'source')]);
  return [kept, ...steps, ...enriched(flow, values, restore)];
};

const chain: Processor = (flow, element) => flow.process(element.parts);

const reference: Processor = (flow, element) => {
  const named = flow.app.need(element.required('ref'));
  return flow.app.inside(named, () => flow.process(named.name.endsWith('flow') ? processorsOf(named) : [named]));
};

export const scopes: Processors = {
  choice,
  foreach,
  enricher,
  transactional,
  'multi-transactional': transactional,
  'xa-transactional': transactional,
  'first-successful': firstSuccessful,
  'until-successful': untilSuccessful,
  'scatter-gather': toAll(true),
  all: toAll(false),
  async: (flow, element) => [beside(flow, () => flow.process(processorsOf(element)))],
  'wire-tap': (flow, element) => [beside(flow, () => flow.process(element.parts))],
  'processor-chain': chain,
  response: chain,
  'request-reply': requestReply,
  cache: (flow, element) => {
    element.get('cachingStrategy-ref');
    flow.app.note(element, 'Nothing is cached: the steps run each time. A `cache` step can keep their result.');
    return flow.process(element.parts);
  },
  'flow-ref': flowRef,
  processor: reference,
  transformer: reference,
  'apikit:router': (flow, element) => {
    if (!flow.route) throw new Untranslatable('no flow for a route');
    flow.app.find(element.get('config-ref'))?.settle();
    const remark = flow.app.note(element, 'Requests are not checked against the RAML. Add `params` for that.');
    const [first = { steps: [] }, ...rest] = flow.route.parts.some(isStrategy)
      ? called(flow, flow.route)
      : copied(flow, flow.route);
    return [withComment(first, remark), ...rest];
  },
};
