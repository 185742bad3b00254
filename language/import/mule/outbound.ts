import { duration, template } from '../bus/code.ts';
import { ownReplyQueue, publish } from '../bus/common.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import type { Step } from '../bus/prune.ts';
import { withComment, type YamlFields } from '../yaml.ts';
import { kindOf, type App, type MuleFlow } from './app.ts';
import { brokerOf, folderOf } from './brokers.ts';
import { called } from './calls.ts';
import { jdbcEndpoint } from './database.ts';
import { Endpoint, endpointsIn, transactionOf } from './endpoint.ts';
import { httpEndpoint } from './http.ts';
import { partsOf, textOf } from './mel.ts';
import { amqpOptions, exchangeOf, fallbackName, sourcesOf } from './triggers.ts';

export function outboundEndpoint(flow: MuleFlow, element: Element): Step[] {
  const endpoint = new Endpoint(flow.app, element);
  const { processors, transport } = endpoint;
  const send = transport === 'http' ? httpEndpoint : transport === 'jdbc' ? jdbcEndpoint : sendMessage;
  const [kept, restore] = flow.keep();
  const before = flow.process(processors);
  const sent = send(flow, endpoint);
  // An endpoint's own transformers change only what it sends.
  const isOneWay = !sent.some(({ id }) => id);
  return [
    kept,
    ...before,
    ...sent,
    ...(isOneWay && before.length > 0 ? restore() : []),
    ...flow.process(endpoint.responseProcessors),
  ];
}

/** The answer comes on a queue of the runner's own, so the inbound endpoint has no part to play. */
export function requestReply(flow: MuleFlow, element: Element): Step[] {
  const sender = element.child('outbound-endpoint');
  if (!sender) throw new Untranslatable('no outbound endpoint');
  const queue = element.child('inbound-endpoint')?.settle().get('queue');
  const endpoint = new Endpoint(flow.app, sender);
  endpoint.get('exchange-pattern');
  const timeout = duration(flow.app.number(element, 'timeout') || undefined);
  const remark = queue && ownReplyQueue(flow.app, element, queue);
  return publish(flow, { ...destinationOf(flow, endpoint), reply: true }, withComment({ timeout }, remark));
}

/** Whether any flow waits for the answer to a message. */
export function asksForReplies(app: App): boolean {
  const waits = (each: Element) => each.xml.attributes.some(({ value }) => value === 'request-response');
  return [...app.globals, ...app.elements].some(
    (each) => each.name === 'request-reply' || (/^(?:jms|amqp):/.test(kindOf(each)) && waits(each)),
  );
}

function sendMessage(flow: MuleFlow, endpoint: Endpoint): Step[] {
  const transaction = transactionOf(flow, endpoint.transactionAction);
  const timeout = duration(endpoint.number('responseTimeout') || undefined);
  const reply = endpoint.waitsForReply || undefined;
  const receiver = endpoint.transport === 'vm' && receiverOf(flow, endpoint);
  if (receiver && reply) return called(flow, receiver, { transaction }, true);
  if (receiver) return [{ async: true, steps: flow.aside(() => called(flow, receiver, {}, true)).steps }];
  const type = endpoint.known('mimeType');
  const typed = type ? [flow.setHeader('Content-Type', [type])] : [];
  return [
    ...typed,
    ...publish(flow, { ...destinationOf(flow, endpoint), reply }, { timeout: reply && timeout, transaction }),
  ];
}

function destinationOf(flow: MuleFlow, endpoint: Endpoint): YamlFields {
  const { app } = flow;
  const { transport, element } = endpoint;
  const name = (written: string | undefined) =>
    written && template(partsOf(flow, element, written, fallbackName(written)));
  if (/^(?:file|s?ftp)$/.test(transport)) {
    const fileName = textOf(flow, endpoint.holder('outputPattern'), 'outputPattern');
    const { connector, queue } = folderOf(app, endpoint);
    return { connector, queue, fileName };
  }
  if (transport === 'amqp') {
    const [queue, key] = [name(endpoint.get('queueName')), name(endpoint.get('routingKey'))];
    const [connector, exchange] = [brokerOf(app, endpoint), exchangeOf(endpoint)];
    if (exchange && !queue)
      return { connector, topic: key ?? exchange, exchange, options: amqpOptions(endpoint, false) };
    if (!queue && !key) throw new Untranslatable('no queue or routing key');
    return { connector, queue: queue ?? key, options: amqpOptions(endpoint, true) };
  }
  if (!/^(?:jms|vm|wmq)$/.test(transport)) throw new Untranslatable();
  const { destination } = endpoint;
  return { connector: brokerOf(app, endpoint), [destination.kind]: name(destination.name) };
}

/** The flow that answers at a VM endpoint's path. */
function receiverOf({ app }: MuleFlow, sender: Endpoint): Element | undefined {
  const path = app.resolved(sender.destination.name);
  const answers = (endpoint: Endpoint) =>
    endpoint.transport === 'vm' && endpoint.waitsForReply && app.resolved(endpoint.destination.name) === path;
  sender.get('connector-ref');
  return app.globals.find(
    (each) => kindOf(each) === 'flow' && endpointsIn(app, sourcesOf(each), 'inbound').some(answers),
  );
}
