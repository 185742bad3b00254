import {
  call,
  matching,
  template,
  textIn,
  textTerm,
  valueOf,
  wholeMatch,
  wholeNumber,
  type Parts,
  type Term,
} from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import type { Step } from '../bus/prune.ts';
import { isSecretName } from '../../flow/secret-name.ts';
import { peek } from './config.ts';
import { statements } from './database.ts';
import { enrich } from './enrich.ts';
import { expression, isJson, termIn, valueIn } from './expressions.ts';
import type { Mediator, Phase, SynapseFlow } from './flow.ts';
import { convert, payloadMediators } from './payloads.ts';
import { steering, variableFor } from './properties.ts';
import { sendingMediators } from './sending.ts';
import { either, goOut, namedSequence, respond, sequence, sequenceIn, standIn } from './sequences.ts';
import { splittingMediators } from './splitting.ts';
import { asCondition, asText, isNodes } from './xpath.ts';

const flags = ['outOnly', 'accepted', 'rollback', 'noBody', 'isResponse'];
const nothing: Term = { code: 'null' };
/** They tune what Millrace does by itself. */
const needless =
  /^(?:DISABLE_CHUNKING|FORCE_HTTP_CONTENT_LENGTH|COPY_CONTENT_LENGTH_FROM_INCOMING|NO_KEEPALIVE|TRANSPORT_HEADERS|EXCESS_TRANSPORT_HEADERS|ContentType|preserveProcessedHeaders|PRESERVE_WS_ADDRESSING)$/;

/** With a `pattern`, the value is one of its groups, or empty unless all of the text matches. */
function matchedIn(element: Element, value: Term): Term {
  const pattern = element.get('pattern');
  if (!pattern) return value;
  const [text, group] = [asText(value), wholeNumber(element.get('group')) ?? 0];
  const part = group > 0 ? call('replacePattern', 'text', text, wholeMatch(pattern), textTerm(`$${group}`)) : text;
  return { code: `${matching(text, pattern, true).code} ? ${part.code} : ''`, type: 'text', rank: 0 };
}

function typed(flow: SynapseFlow, element: Element): Term {
  const type = element.get('type') ?? 'STRING';
  const term = termIn(flow, element);
  if (type === 'OM' && isNodes(term)) throw new Untranslatable('XML as its value');
  const value = matchedIn(element, valueIn(flow, element));
  const fixed = textIn(value.code);
  if (type === 'BOOLEAN')
    return {
      code: fixed === undefined ? `lower(${asText(value).code}) == 'true'` : String(fixed.toLowerCase() === 'true'),
    };
  if (type === 'JSON')
    return isJson(term) && value.code === term.code ? term : call('fromJson', undefined, asText(value));
  return /^(?:INTEGER|LONG|SHORT|DOUBLE|FLOAT)$/.test(type) ? call('number', 'number', value) : value;
}

function steer(flow: SynapseFlow, slot: string, value: Term): Step {
  const fixed = textIn(value.code) ?? (/^(?:true|false|null)$/.test(value.code) ? value.code : undefined);
  if (flags.includes(slot))
    return flow.put(slot, {
      code: fixed === undefined ? `lower(${asText(value).code}) == 'true'` : /^true$/i.test(fixed) ? 'true' : 'null',
    });
  if (slot !== 'status') return flow.put(slot, value);
  return flow.put(
    slot,
    value === nothing
      ? { code: '200' }
      : wholeNumber(fixed)
        ? { code: String(wholeNumber(fixed)) }
        : call('number', 'number', value),
  );
}

const property: Mediator = (flow, element) => {
  const name = element.required('name');
  const scope = element.get('scope') ?? 'default';
  const isRemoved = element.get('action')?.toLowerCase() === 'remove';
  if (name.includes('{')) throw new Untranslatable('a name that is not fixed');
  if (scope === 'registry' || scope === 'system') throw new Untranslatable(`the scope ${scope}`);
  // An element as a value serves as the root for `aggregate`, which reads it from here.
  const isRoot = flow.config.reach(flow.at).some((each) => peek(each, 'enclosingElementProperty') === name);
  if ((isRoot && element.child(element.children[0]?.name ?? '')?.settle()) || needless.test(name)) {
    for (const attribute of ['value', 'expression', 'type']) element.get(attribute);
    return [];
  }
  if (element.parts.length > 0) throw new Untranslatable('XML as its value');
  const value = isRemoved ? nothing : typed(flow, element);
  if (name === 'ACKNOWLEDGE' && scope === 'axis2')
    return [
      steer(
        flow,
        'rollback',
        textIn(value.code) === 'true' ? nothing : { code: `lower(${asText(value).code}) == 'false'` },
      ),
    ];
  if (steering.has(name)) return [steer(flow, steering.get(name)!, value)];
  if (scope === 'transport') return [flow.setHeader(name, [value])];
  if (name === 'messageType') return isRemoved ? [] : convert(flow, element, value);
  if (scope.startsWith('axis2')) flow.remark(`The property ${name} no longer has an effect of its own.`, element);
  variableFor(flow, name);
  return [flow.setVariable(name, [value])];
};

const header: Mediator = (flow, element) => {
  const name = element.get('name');
  const isTransport = element.get('scope') === 'transport';
  const isRemoved = element.get('action') === 'remove';
  const slot = name === 'To' ? 'to' : name === 'Action' ? 'soapAction' : undefined;
  if (!name || (!isTransport && !slot)) throw new Untranslatable('a SOAP header');
  const value = isRemoved ? nothing : valueIn(flow, element);
  return [slot && !isTransport ? flow.put(slot, value) : flow.setHeader(name, [value])];
};

const levels = new Map(
  Object.entries({ TRACE: 'debug', DEBUG: 'debug', WARN: 'warn', ERROR: 'error', FATAL: 'error' }),
);

const log: Mediator = (flow, element) => {
  const detail = element.get('level')?.toLowerCase() ?? 'simple';
  const shown = (each: Element): Term => {
    const term = termIn(flow, each);
    if (textIn(term.code) && isSecretName(each.get('name') ?? '')) return { code: "'***'" };
    return isNodes(term) && term.last !== '$body' ? call('join', 'text', term) : valueIn(flow, each);
  };
  const message = element.child('message')?.text;
  const inline = message?.split(/(\$\{[^{}]*\})/).map((piece, index) => (index % 2 ? expression(flow, piece) : piece));
  const entries: Parts[] = [
    ...(inline ? [inline] : []),
    ...element.all('property').map((each) => [`${each.settle().get('name')} = `, shown(each)]),
    ...(detail === 'full' || element.is('logFullPayload') ? [['Payload: ', flow.payload]] : []),
  ];
  const separator = element.get('separator') ?? ', ';
  const text =
    template(entries.flatMap((entry, index) => (index === 0 ? entry : [separator, ...entry]))) || 'A message came by.';
  const level = levels.get(element.get('category')?.toUpperCase() ?? '');
  return [{ log: level ? { level, message: text } : text }];
};

/** A condition that cannot be read holds back only itself: the steps that it guards are still translated. */
function guarded(flow: SynapseFlow, element: Element, read: () => Term): { term: Term; steps: Step[] } {
  try {
    return { term: read(), steps: [] };
  } catch (error) {
    if (!(error instanceof Untranslatable)) throw error;
    const name = flow.config.names.take('tested');
    const { description, notImported } = flow.config.notImported(element, error.message);
    const startTag = /^<(?:"[^"]*"|'[^']*'|[^>])*>/.exec(String(notImported))![0];
    return { term: { code: name }, steps: [{ description, notImported: startTag, set: { [name]: null } }] };
  }
}

const filter: Mediator = (flow, element) => {
  const [xpath, source, regex] = ['xpath', 'source', 'regex'].map((name) => element.get(name));
  const { term, steps } = guarded(flow, element, () => {
    if (source && regex !== undefined) return matching(asText(expression(flow, source)), regex, true);
    const found = expression(flow, xpath ?? element.required('xpath'));
    if (isJson(found)) throw new Untranslatable('a JSON path as its condition');
    return asCondition(found);
  });
  const [then, otherwise] = [element.child('then'), element.child('else')];
  const branch = (holder: Element | undefined) => () => {
    const key = holder?.get('sequence');
    return key ? namedSequence(flow, element, key) : flow.mediate(holder?.parts ?? []);
  };
  flow.skip([then, otherwise].flatMap((each) => each?.parts ?? []));
  return [...steps, ...either(flow, term, branch(then ?? (otherwise ? undefined : element)), branch(otherwise))];
};

const switchOn: Mediator = (flow, element) => {
  const { term, steps } = guarded(flow, element, () => asText(expression(flow, element.required('source'))));
  const cases = element
    .all('case')
    .map((each) => ({ when: matching(term, each.required('regex'), true), steps: () => flow.mediate(each.parts) }));
  return [...steps, ...flow.choose([...cases, { steps: () => flow.mediate(element.child('default')?.parts ?? []) }])];
};

const cache: Mediator = (flow, element) => {
  flow.remark('<cache> is left out, so each request goes on to the back end.', element);
  for (const part of element.parts) part.settle();
  return [];
};

const only =
  (phase: Phase): Mediator =>
  (flow, element) =>
    flow.phase === phase ? flow.mediate(element.parts) : flow.skip(element.parts);

const sequenceMediator: Mediator = (flow, element) => {
  const key = element.get('key');
  if (key?.startsWith('{')) throw new Untranslatable('a key that is not fixed');
  return key ? namedSequence(flow, element, key) : sequence(flow, element);
};

export function templateBody(flow: SynapseFlow, named: Element): Step[] {
  return flow.translate(named, () => {
    for (const parameter of named.all('parameter')) parameter.settle();
    if (!named.child('sequence')) throw new Untranslatable('no sequence');
    return flow.within(named, () => sequenceIn(flow, named, 'sequence')?.() ?? []);
  });
}

const callTemplate: Mediator = (flow, element) => {
  const key = element.required('target');
  const named = flow.config.find('template', key);
  const defaults = (named?.all('parameter') ?? []).map((each) => [each.get('name'), each.get('defaultValue')]);
  const given = element.all('with-param').map((each) => [each.get('name'), each.get('value')]);
  if (!named) return standIn(flow, element, 'template', key);
  const set: Record<string, string> = {};
  const values = [...new Map([...defaults, ...given] as [string, string | undefined][])].map(
    ([name, value]): [string, Term] => {
      const source = /^\{\{?([^]*?)\}?\}$/.exec(value ?? '')?.[1];
      const variable = flow.config.names.take(name);
      const found = source === undefined ? undefined : expression(flow, source);
      set[variable] = (
        found ? valueOf(isNodes(found) ? asText(found).code : found.code) : template([value ?? ''])
      ) as string;
      if (!found && value && isSecretName(name)) set[variable] = `\${${flow.config.draft.secret(name, value)}}`;
      return [name, { code: variable }];
    },
  );
  return [{ set }, ...flow.as({ arguments: new Map(values) }, () => templateBody(flow, named))];
};

export const mediators: ReadonlyMap<string, Mediator> = new Map(
  Object.entries<Mediator>({
    ...payloadMediators,
    ...sendingMediators,
    ...splittingMediators,
    enrich,
    cache,
    property,
    variable: property,
    propertyGroup: (flow, element) => flow.mediate(element.parts),
    header,
    log,
    filter,
    switch: switchOn,
    in: only('in'),
    out: only('out'),
    sequence: sequenceMediator,
    'call-template': callTemplate,
    dblookup: statements,
    dbreport: statements,
    respond,
    drop: (flow) => flow.ending(),
    loopback: (flow) => (flow.phase === 'in' ? goOut(flow) : []),
  }),
);
