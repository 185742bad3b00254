import { textTerm, valueOf } from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import type { Step } from '../bus/prune.ts';
import { peek } from './config.ts';
import { publishTo, toAddress, toHeader, type Manner, type Sending } from './addresses.ts';
import { answerOf, toEndpoint, toNamed } from './endpoints.ts';
import type { Mediator, SynapseFlow } from './flow.ts';
import { variableFor } from './properties.ts';
import { either, respond, take } from './sequences.ts';
import { carriedBy, storeNamed } from './stores.ts';

type Sender = (manner: Manner) => Sending;

/** Synapse takes any status for an answer. A message flow that does not look at it would lose the message. */
function anyStatus(flow: SynapseFlow): Manner['accept'] {
  const readsStatus = flow.config
    .reach(flow.at)
    .some(({ xml }) => xml.attributes.some(({ name, value }) => name !== 'name' && value.includes('HTTP_SC')));
  if (flow.kind !== 'message' || readsStatus) return ['4xx', '5xx'];
  flow.remark('An HTTP status of 400 or more now fails the run. The original went on, and dropped the message.');
  return undefined;
}

function oneWay(flow: SynapseFlow, sender: Sender): Step[] {
  const { steps } = sender({ wantsAnswer: false });
  if (flow.kind === 'http')
    flow.remark(
      'The caller gets its 202 once the message has been handed over, and an error if that fails. The original answered at once.',
    );
  return steps;
}

/** Sends, and leaves the answer for when the mediators have ended. */
export function sendOn(flow: SynapseFlow, sender: Sender, receiver?: string): Step[] {
  if (flow.isInFault && !receiver) return oneWay(flow, sender);
  return either(
    flow,
    flow.flag('outOnly'),
    () => oneWay(flow, sender),
    () => {
      if (flow.phase === 'out' && !receiver) throw new Untranslatable('an answer that comes back to the same sequence');
      const { steps, result } = answerOf(flow, sender({ wantsAnswer: true, accept: anyStatus(flow) }));
      if (!result) return steps;
      if (flow.slot('isSent') === 'true')
        flow.remark('Of several sends in a row, only the answer to the last is taken.');
      if (receiver) flow.receivers.add(receiver);
      return [
        ...steps,
        flow.point({ reply: result, isSent: 'true', receiver: receiver ? textTerm(receiver).code : 'null' }),
      ];
    },
  );
}

/** The endpoint that a proxy's target, or that of `iterate` or `clone`, holds or names. */
export function sendToTarget(flow: SynapseFlow, target: Element): Step[] {
  const [key, endpoint] = [target.get('endpoint'), target.child('endpoint')];
  if (!flow.slots) return flow.skip(endpoint ? [endpoint] : []);
  if (endpoint) return flow.translate(endpoint, () => sendOn(flow, (manner) => toEndpoint(flow, endpoint, manner)));
  const named = key && flow.config.find('endpoint', key);
  const send = () => (key ? sendOn(flow, (manner) => toNamed(flow, target, key, manner)) : []);
  return named ? flow.translate(named, send) : send();
}

function senderIn(flow: SynapseFlow, element: Element): Sender {
  const endpoint = element.child('endpoint');
  return (manner) => (endpoint ? toEndpoint(flow, endpoint, manner) : toHeader(flow, element, manner));
}

const send: Mediator = (flow, element) => {
  const receiver = element.get('receive');
  element.get('buildmessage');
  if (receiver?.startsWith('{')) throw new Untranslatable('a sequence that is chosen while it runs');
  const onward = () => sendOn(flow, senderIn(flow, element), receiver || undefined);
  if (element.child('endpoint')) return onward();
  return flow.phase === 'out' || flow.isInFault
    ? respond(flow)
    : either(flow, flow.flag('isResponse'), () => respond(flow), onward);
};

/** Sends and waits. A blocking call fails on a status of 400 or more, as ours does. */
export function callOut(flow: SynapseFlow, sender: Sender, accept: () => Manner['accept']): Step[] {
  return either(
    flow,
    flow.flag('outOnly'),
    () => oneWay(flow, sender),
    () => {
      const { steps, result } = answerOf(flow, sender({ wantsAnswer: true, accept: accept() }));
      return result ? [...steps, take(flow, result)] : steps;
    },
  );
}

const call: Mediator = (flow, element) => {
  element.get('initAxis2ClientOptions');
  const isBlocking = element.is('blocking');
  for (const part of element.children.filter(({ name }) => name === 'source' || name === 'target'))
    if (peek(part, 'type') === 'body') part.settle();
  return callOut(flow, senderIn(flow, element), () => (isBlocking ? undefined : anyStatus(flow)));
};

const callout: Mediator = (flow, element) => {
  const [url, key, action] = ['serviceURL', 'endpointKey', 'action'].map((name) => element.get(name));
  const [source, target] = [element.child('source')?.settle(), element.child('target')?.settle()];
  const isAll = (xpath: string | undefined) =>
    xpath === undefined || /Body\/(?:child::)?\*\[(?:(?:fn:)?position\(\) ?= ?)?1\]$/.test(xpath.trim());
  if (source?.get('key') || !isAll(source?.get('xpath')) || !isAll(target?.get('xpath')))
    throw new Untranslatable('a part of the payload');
  const sender: Sender = (manner) =>
    url
      ? toAddress(flow, element, url, manner)
      : key
        ? toNamed(flow, element, key, manner)
        : toHeader(flow, element, manner);
  const before = action ? [flow.point({ soapAction: textTerm(action).code })] : [];
  const property = target?.get('key');
  if (!property) return [...before, ...callOut(flow, sender, () => undefined)];
  const { steps, result } = answerOf(flow, sender({ wantsAnswer: flow.flag('outOnly').code !== 'true' }));
  return [
    ...before,
    ...steps,
    ...(result ? [{ set: { [variableFor(flow, property)]: valueOf(`${result}.body`) } }] : []),
  ];
};

const store: Mediator = (flow, element) => {
  const name = element.required('messageStore');
  if (name.startsWith('{') || element.get('sequence'))
    throw new Untranslatable('a store or sequence that is chosen while it runs');
  const headers = carriedBy(flow.config, name).map((property) => [
    property,
    property === 'target.endpoint' ? flow.slot('targetEndpoint') : variableFor(flow, property),
  ]);
  return [
    publishTo(
      flow,
      storeNamed(flow.config, element, name),
      {},
      Object.fromEntries(headers.map(([key, code]) => [key, valueOf(code!) ?? undefined])),
    ),
  ];
};

export const sendingMediators = { send, call, callout, store };
