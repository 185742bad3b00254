import { call, duration, interpolated, template, textIn, valueOf, wholeNumber } from '../bus/code.ts';
import { httpMethod, ownReplyQueue } from '../bus/common.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import type { Step } from '../bus/prune.ts';
import { literal, withComment, type Yaml, type YamlFields } from '../yaml.ts';
import { folderAt, jmsDestination, rabbitConnector, withFactory, type Destination } from './brokers.ts';
import { nameOf, Parameters } from './config.ts';
import type { SynapseFlow } from './flow.ts';
import { reformat } from './payloads.ts';
import { readProperty, setting } from './properties.ts';

// Sending to one address, on whichever transport it names.

export interface Manner {
  readonly wantsAnswer: boolean;
  /** The statuses of 400 or more that are answers like any other. */
  readonly accept?: Yaml | undefined;
  readonly title?: string | undefined;
  readonly format?: string | undefined;
  readonly more?: YamlFields;
  readonly account?: { username: string; password: string };
}

/** The steps that send the message, of which the last does the sending, and the ids that may hold the answer. */
export interface Sending {
  readonly steps: Step[];
  readonly ids: readonly string[];
}

const leafKinds: Readonly<Record<string, (flow: SynapseFlow, leaf: Element, manner: Manner) => Sending>> = {
  address: (flow, leaf, manner) => toAddress(flow, leaf, leaf.required('uri'), manner),
  http: toUriTemplate,
  default: toHeader,
  wsdl: toWsdlPort,
};
export const leaves = Object.keys(leafKinds);

/** The message's fields in an `http` or `publish` step. */
export function content(flow: SynapseFlow, headers: YamlFields = {}, hasBody = true): YamlFields {
  const noBody = flow.flag('noBody').code;
  const fields = flow.outgoing(headers, hasBody && noBody !== 'true');
  return fields.body === undefined || noBody === 'false'
    ? fields
    : { ...fields, body: `\${${noBody} ? null : ${flow.slot('payload')}}` };
}

export function sent(flow: SynapseFlow, headers: YamlFields = {}, hasBody = true): YamlFields {
  const action = hasBody && !flow.headerNames.includes('SOAPAction') ? valueOf(flow.slot('soapAction')) : null;
  return content(flow, { ...(action !== null && { SOAPAction: action }), ...headers }, hasBody);
}

export function publishTo(
  flow: SynapseFlow,
  { connector, kind, name }: Destination,
  more: YamlFields = {},
  headers: YamlFields = {},
): Step {
  const { body = '', ...rest } = sent(flow, headers);
  const correlationId = valueOf(flow.slot('correlationId')) ?? undefined;
  return {
    publish: {
      connector,
      [kind]: name,
      ...more,
      correlationId,
      ...rest,
      body: body === '${request.bytes}' ? undefined : body,
    },
  };
}

function toBroker(flow: SynapseFlow, at: Element, uri: string, { wantsAnswer }: Manner): Sending {
  const { config } = flow;
  const [, scheme, name = '', query = ''] = /^(\w+):\/*([^?]*)\??([^]*)$/.exec(uri) ?? [];
  if (scheme === 'vfs') {
    const [, folder = uri, file] = /^(.*)\/([^/?]+\.\w+)(?:\?.*)?$/.exec(uri) ?? [];
    if (/Append=true/i.test(query)) throw new Untranslatable('appending to a file');
    const fileName = valueOf(flow.slot('fileName')) ?? (file && literal(file));
    return { steps: [publishTo(flow, folderAt(config, at, folder), { fileName })], ids: [] };
  }
  const parameters = withFactory(config, Parameters.inQuery(query), 'transportSender', scheme!);
  const isJms = scheme === 'jms';
  const exchange = parameters.get('rabbitmq.exchange.name');
  const key = parameters.get('rabbitmq.queue.routing.key', 'rabbitmq.queue.name') ?? name;
  const destination: Destination = isJms
    ? jmsDestination(config, at, parameters, parameters.get('transport.jms.Destination') ?? name)
    : {
        connector: rabbitConnector(config, at, parameters),
        kind: 'queue',
        name: literal(parameters.get('rabbitmq.queue.name') ?? key),
      };
  const replyQueue = parameters.get('transport.jms.ReplyDestination', 'rabbitmq.replyto.name');
  const routing = exchange ? { exchange: literal(exchange), key: literal(key) } : {};
  const step = publishTo(flow, destination, { ...routing, reply: wantsAnswer || undefined });
  const leftOut = parameters.leftOut();
  const noted = withComment(step, leftOut && config.note(at, leftOut));
  if (!wantsAnswer) return { steps: [noted], ids: [] };
  const id = config.names.take('reply');
  return { steps: [withComment({ id, ...noted }, replyQueue && ownReplyQueue(config, at, replyQueue))], ids: [id] };
}

function toService(flow: SynapseFlow, address: YamlFields, manner: Manner, method = flow.slot('method')): Sending {
  const fixed = textIn(method);
  const hasBody = fixed !== 'GET' && fixed !== 'HEAD';
  const id = manner.wantsAnswer
    ? flow.config.names.take(`${manner.title ?? address.connector ?? 'service'} answer`)
    : undefined;
  const http = {
    ...address,
    method: fixed ? httpMethod(fixed) : valueOf(method),
    ...sent(flow, {}, hasBody),
    accept: manner.accept,
  };
  return { steps: [{ id, http, ...manner.more }], ids: id ? [id] : [] };
}

/** Sends to an `address`, whose scheme names the transport. */
export function toAddress(flow: SynapseFlow, at: Element, written: string, manner: Manner): Sending {
  const uri = written.trim();
  if (/^(?:jms|rabbitmq|vfs):/.test(uri)) return toBroker(flow, at, uri, manner);
  const address = flow.config.systems.address(setting(flow.config, uri), manner.title, manner.account);
  const postfix = manner.format?.startsWith('soap') ? 'null' : flow.slot('postfix');
  if (postfix === 'null') return toService(flow, address, manner);
  // Synapse adds the rest of an API's path, with its query, to an address.
  const field = 'url' in address ? 'url' : 'path';
  const [path = '', query] = String(address[field] ?? '').split(/\?(.*)/);
  const raw = (code: string) => template([textIn(code) ?? call('raw', 'text', { code })]);
  const rest =
    query === undefined
      ? raw(postfix)
      : `${raw(`extract(${postfix}, '^[^?]*')`)}?${query}${raw(`replacePattern(text(extract(${postfix}, '[?].*')), '^[?]', '&')`)}`;
  return toService(flow, { ...address, [field]: path.replace(/\/$/, '') + rest }, manner);
}

/** Sends to the address in the `To` header. */
export function toHeader(flow: SynapseFlow, at: Element, manner: Manner): Sending {
  const to = flow.slot('to');
  const fixed = textIn(to);
  if (fixed !== undefined) return toAddress(flow, at, fixed, manner);
  if (to !== 'null') return toService(flow, { url: valueOf(to) }, manner);
  const remark =
    'The original passed the message on to whatever address its caller named. Here that is refused: put an `http` step in this place.';
  return {
    steps: [
      withComment(
        flow.fail({ error: 'NO_ADDRESS', message: 'There is no address to send to.', status: 502 }),
        flow.config.note(at, remark),
      ),
    ],
    ids: [],
  };
}

function toUriTemplate(flow: SynapseFlow, leaf: Element, manner: Manner): Sending {
  const parts = interpolated(
    leaf
      .required('uri-template')
      .trim()
      .replace(/^legacy-encoding:/, ''),
    /\{(\+?)([^{}]*)\}/g,
    ([, isRaw, name]) => {
      if (!/^(?:uri\.var|query\.param)\./.test(name!)) throw new Untranslatable(`{${name}} in its address`);
      const value = readProperty(flow, name!);
      return isRaw ? call('raw', 'text', value) : value;
    },
  );
  const [first, ...rest] = parts;
  const url = template([
    typeof first === 'object' ? { code: first.code.replace(/^raw\((.*)\)$/, '$1') } : (first ?? ''),
    ...rest,
  ]);
  const method = leaf.get('method');
  return toService(
    flow,
    flow.config.systems.address(url, manner.title, manner.account),
    manner,
    method ? `'${httpMethod(method)}'` : undefined,
  );
}

/** Sends to a URL that the user gives in .env. */
export function toUnknown(flow: SynapseFlow, at: Element, title: string, cause: string, manner: Manner): Sending {
  const url = flow.config.draft.secret(`${title} url`);
  flow.remark(`${cause} Give its URL as ${url.slice('env.'.length)} in .env.`, at);
  return toService(flow, { url: valueOf(url) }, { ...manner, title });
}

function toWsdlPort(flow: SynapseFlow, leaf: Element, manner: Manner): Sending {
  const [port, service] = [leaf.get('port'), leaf.get('service') ?? 'service'];
  const inline = leaf.child('definitions')?.settle().descendants() ?? [];
  const address = inline.find((each) => each.name === 'port' && nameOf(each) === port)?.child('address');
  if (address) return toAddress(flow, leaf, address.required('location'), manner);
  leaf.get('uri');
  return toUnknown(flow, leaf, service, `The address of ${service} is in a WSDL, which is not fetched.`, manner);
}

export function toLeaf(flow: SynapseFlow, leaf: Element, given: Manner): Sending {
  const timeout = leaf.child('timeout')?.settle().child('duration');
  const basic = leaf.children.find(({ name }) => name === 'authentication')?.child('basicAuth');
  if (basic) leaf.child('authentication')!.settle();
  const [username = '', password = ''] = ['username', 'password'].map((name) =>
    setting(flow.config, basic?.child(name)?.text ?? ''),
  );
  if (/^\{.*\}$/.test(username) || /^\{.*\}$/.test(password)) throw new Untranslatable('an account that is not fixed');
  const format = leaf.get('format');
  const manner = {
    ...given,
    format,
    more: { timeout: duration(wholeNumber(timeout?.text) || undefined) },
    ...(basic && { account: { username, password } }),
  };
  // The endpoint's format is for this sending alone.
  const slots = flow.slots!;
  const before = reformat(flow, format);
  const { steps, ids } = leafKinds[leaf.name]!(flow, leaf, manner);
  const isKept = slots.payload !== flow.config.shadow('payload');
  const after =
    before.length > 0 && isKept && flow.slots
      ? [flow.point({ payload: slots.payload!, body: slots.body!, contentType: slots.contentType ?? 'null' })]
      : [];
  return { steps: before.length > 0 ? [{ steps: [...before, ...steps, ...after] }] : steps, ids };
}
