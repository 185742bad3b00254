import { isSecretName } from '../../flow/secret-name.ts';
import { binary, call, field, template, textTerm, type Term } from '../bus/code.ts';
import { Untranslatable } from '../bus/element.ts';
import { peek, type Config } from './config.ts';
import type { SynapseFlow } from './flow.ts';

/** The properties that steer Synapse, and the slots that hold them. */
export const steering: ReadonlyMap<string, string> = new Map(
  Object.entries({
    OUT_ONLY: 'outOnly',
    FORCE_SC_ACCEPTED: 'accepted',
    SET_ROLLBACK_ONLY: 'rollback',
    SET_RECOVER: 'rollback',
    SET_REQUEUE_ON_ROLLBACK: 'rollback',
    NO_ENTITY_BODY: 'noBody',
    RESPONSE: 'isResponse',
    HTTP_SC: 'status',
    HTTP_METHOD: 'method',
    REST_URL_POSTFIX: 'postfix',
    JMS_COORELATION_ID: 'correlationId',
    'target.endpoint': 'targetEndpoint',
    'transport.vfs.ReplyFileName': 'fileName',
  }),
);

const ofFailure = new Map(
  Object.entries({ ERROR_CODE: 'code', ERROR_MESSAGE: 'message', ERROR_DETAIL: 'detail', ERROR_EXCEPTION: 'detail' }),
);
const ofMessage = new Map(
  Object.entries({
    JMS_MESSAGE_ID: 'request.id',
    JMS_COORELATION_ID: 'request.correlationId',
    JMS_REDELIVERED: '(request.attempt > 1)',
    'jms.message.delivery.count': 'request.attempt',
    JMSXDeliveryCount: 'request.attempt',
    FILE_NAME: 'request.fileName',
  }),
);

/** The variable for a property. Those for the parts of a URL lose their prefix. */
export function variableFor({ config }: SynapseFlow, name: string): string {
  config.names.for(`variable ${name}`, name.replace(/^(?:uri\.var|query\.param)\./, ''));
  return config.variable(name);
}

export function contentTypeOf(flow: SynapseFlow): Term {
  const own = { code: flow.slot('contentType') };
  const received = field({ code: flow.slot('headers') }, 'content-type');
  return own.code === 'null' ? received : own.code.startsWith("'") ? own : binary(own, '??', received);
}

export function readHeader(flow: SynapseFlow, name: string): Term {
  if (name.toLowerCase() === 'content-type') return contentTypeOf(flow);
  if (ofMessage.has(name)) return { code: ofMessage.get(name)! };
  const [own, received] = [flow.header(name), field({ code: flow.slot('headers') }, name)];
  return own.code === 'null' ? received : binary(own, '??', received);
}

/** `get-property(scope, name)`. */
export function readProperty(flow: SynapseFlow, name: string, scope = 'default'): Term {
  if (scope === 'transport') return readHeader(flow, name);
  if (scope === 'env' || scope === 'system') return field({ code: 'env' }, name);
  if (scope === 'func') return flow.arguments.get(name) ?? { code: variableFor(flow, name) };
  if (scope === 'file') return fileProperty(flow.config, name);
  if (scope === 'registry') throw new Untranslatable('a value from the registry');
  return builtIn(flow, name) ?? ownProperty(flow, name, scope);
}

function fileProperty(config: Config, name: string): Term {
  const value = config.sources.properties.get(name);
  return value === undefined || isSecretName(name) ? { code: config.draft.secret(name, value) } : textTerm(value);
}

export function fromVault(config: Config, alias: string): Term {
  return { code: config.draft.secret(`${alias} secret`), type: 'text' };
}

/** A parameter or an address as a template. The server fills in `$SYSTEM:name`, `$FILE:name` and vault look-ups. */
export function setting(config: Config, written: string): string;
export function setting(config: Config, written: string | undefined): string | undefined;
export function setting(config: Config, written: string | undefined): string | undefined {
  if (!written) return written;
  const [, source, name] = /^\$(SYSTEM|FILE):([\w.-]+)$/.exec(written) ?? [];
  const alias = /^\{\w+:vault-lookup\('([^']+)'\)\}$/.exec(written)?.[1];
  if (name) return template([source === 'FILE' ? fileProperty(config, name) : field({ code: 'env' }, name)]);
  return template([alias ? fromVault(config, alias) : written]);
}

/** Where the configuration tests for Synapse's numbers, a timeout and a failed connection keep theirs. */
function errorCode(flow: SynapseFlow): Term {
  const { config } = flow;
  const isTested = config.artifacts
    .flatMap((each) => each.descendants())
    .some((each) => /\b10\d{4}\b/.test(`${peek(each, 'regex')} ${peek(each, 'xpath')}`));
  if (!isTested) return { code: 'error.code', type: 'text' };
  flow.remark(
    'ERROR_CODE is 101504 for a timeout, 101503 for a failed connection, and otherwise a name such as INVALID_REQUEST.',
  );
  return {
    code: "error.kind == 'timeout' ? '101504' : error.kind == 'connection' ? '101503' : error.code",
    type: 'text',
    rank: 0,
  };
}

function builtIn(flow: SynapseFlow, name: string): Term | undefined {
  if (ofFailure.has(name) && flow.isInFault) {
    if (name === 'ERROR_CODE') return errorCode(flow);
    return { code: `error.${ofFailure.get(name)}`, type: 'text' };
  }
  if (ofMessage.has(name)) return { code: ofMessage.get(name)! };
  if (steering.has(name)) return { code: flow.slot(steering.get(name)!) };
  if (name === 'To') return { code: flow.slot('to') === 'null' ? 'request.path' : flow.slot('to') };
  if (name === 'Action') return { code: flow.slot('soapAction') };
  if (name === 'MessageID') return { code: flow.slot('messageId') };
  if (name === 'REST_METHOD') return { code: 'request.method' };
  if (name === 'REST_FULL_REQUEST_PATH') return { code: 'request.path' };
  if (name === 'messageType' || name === 'ContentType') return contentTypeOf(flow);
  if (name === 'SYSTEM_DATE') return call('now', 'text');
  if (name === 'SYSTEM_TIME') return { code: "number(formatDate(now(), 'epochMillis'))", type: 'number' };
  if (name === 'proxy.name' && flow.at.name === 'proxy') return textTerm(peek(flow.at, 'name') ?? '');
  return undefined;
}

function ownProperty(flow: SynapseFlow, name: string, scope: string): Term {
  const { config } = flow;
  const isSet = config.settable.has(name);
  if (!isSet && name.startsWith('query.param.'))
    return field({ code: 'request.query' }, name.slice('query.param.'.length));
  const entry = isSet ? undefined : config.find('localEntry', name);
  if (entry) {
    if (entry.children.length > 0 || entry.get('src')) throw new Untranslatable(`the document ${name}`);
    return isSecretName(name)
      ? { code: config.draft.secret(name, entry.settle().text) }
      : textTerm(entry.settle().text);
  }
  if (!isSet && scope === 'axis2') throw new Untranslatable(`the server's property ${name}`);
  const variable = variableFor(flow, name);
  if (!isSet && !flow.assigned.has(variable) && flow.kind !== 'called')
    flow.remark(`Nothing in these files sets the property ${name}, so it is null.`);
  return { code: variable };
}
