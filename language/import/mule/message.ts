import { call, template, termOf, textIn, valueOf, type Parts, type Term } from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import type { Step } from '../bus/prune.ts';
import { guardedPayload } from '../bus/secrets.ts';
import { titleOf, type MuleFlow, type Processor, type Processors } from './app.ts';
import { inboundProperty } from './mel-library.ts';
import { expressionOf, partsOf, textOf } from './mel.ts';

// The processors that change the message, or log it.

function fixedName(flow: MuleFlow, element: Element, attribute: string): string {
  const name = textIn(termOf(partsOf(flow, element, flow.app.resolved(element.required(attribute)))).code);
  if (name === undefined || name.includes('*')) throw new Untranslatable('a name that is not fixed');
  return name;
}

function setProperty(flow: MuleFlow, name: string, value: Parts): Step {
  if (name !== 'http.status') return flow.setHeader(name, value);
  const term = termOf(value);
  const text = textIn(term.code);
  return flow.put('status', text !== undefined && /^\d{3}$/.test(text) ? { code: text } : term);
}

function setPayload(flow: MuleFlow, element: Element, parts: Parts): Step[] {
  const type = element.get('mimeType');
  const typed = type ? [flow.setHeader('Content-Type', flow.app.parts(element, type))] : [];
  // `#[payload]` leaves the bytes as they are.
  if (termOf(parts).code === flow.payload.code) return typed;
  return [
    ...flow.setPayload(parts.length === 1 ? valueOf(termOf(parts).code) : template(parts), flow.slot('contentType')),
    ...typed,
  ];
}

/** Assigns to something written as `flowVars.x`, `variable:x`, `payload` or an outbound property. */
export function assign(flow: MuleFlow, target: string, value: Term): Step[] {
  const written = target
    .trim()
    .replace(/^#\[(.*)\]$/s, '$1')
    .trim();
  if (/^(?:message\.)?payload$/.test(written)) return flow.setPayload(valueOf(value.code), flow.slot('contentType'));
  const [, scope, ...names] =
    /^(flowVars|sessionVars|variable|header|message\.outboundProperties)(?:[.:]([\w-]+)|\[\s*['"]([^'"]+)['"]\s*\])$/.exec(
      written,
    ) ?? [];
  const name = names.find(Boolean);
  if (!name) throw new Untranslatable(`the target ${written.slice(0, 60)}`);
  return [/^(?:header|message)/.test(scope!) ? setProperty(flow, name, [value]) : flow.setVariable(name, [value])];
}

/** Runs steps on the element's `source`, and puts their result into its `target` in place of the payload. */
export function enriching(flow: MuleFlow, element: Element, steps: () => Step[]): Step[] {
  const [source, target = '#[payload]'] = [element.get('source'), element.get('target')];
  const [kept, restore] = flow.keep();
  const before = source ? setPayload(flow, element, partsOf(flow, element, source)) : [];
  const work = [...before, ...steps()];
  return target === '#[payload]'
    ? work
    : [kept, ...work, ...enriched(flow, [[target, { code: flow.slot('body') }]], restore)];
}

/** Brings the earlier message back, with values that were read from the present one. */
export function enriched(
  flow: MuleFlow,
  values: readonly [target: string, value: Term][],
  restore: () => Step[],
): Step[] {
  const isVariable = (target: string) => /^\W*(?:flowVars|sessionVars|variable)\b/.test(target);
  const later: (() => Step[])[] = [];
  const now = values.flatMap(([target, value]) => {
    if (isVariable(target)) return assign(flow, target, value);
    const held = flow.app.names.take('enrichment');
    later.push(() => assign(flow, target, { code: held }));
    return [{ set: { [held]: valueOf(value.code) } }];
  });
  return [...now, ...restore(), ...later.flatMap((steps) => steps())];
}

/** A script that only assigns. */
const assignments: Processor = (flow, element) =>
  (element.text.match(/(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^;'"])+/g) ?? ['']).flatMap((statement) => {
    const [, target, value] = /^\s*([\w.[\]'"-]+)\s*=(?!=)([^]+)$/.exec(statement) ?? [];
    if (!target) throw new Untranslatable('a script');
    return assign(flow, target, expressionOf(flow, element, value!));
  });

const messageProperties: Processor = (flow, element) => {
  const isVariable = /^(?:invocation|session)$/.test(element.get('scope') ?? '');
  if (element.get('overwrite') === 'false') throw new Untranslatable('overwrite="false"');
  return element.all('add-message-property', 'delete-message-property').map((each) => {
    const name = fixedName(flow, each, 'key');
    const value = each.name.startsWith('add') ? partsOf(flow, each, each.required('value')) : [{ code: 'null' }];
    return isVariable ? flow.setVariable(name, value) : setProperty(flow, name, value);
  });
};

const logLevels: Readonly<Record<string, string>> = { ERROR: 'error', WARN: 'warn', DEBUG: 'debug', TRACE: 'debug' };

const logger: Processor = (flow, element) => {
  element.get('category');
  const level = logLevels[flow.app.resolved(element.get('level') ?? '')];
  // With no text, Mule logs the message's properties, and not its payload.
  const written = /^(?:#\[message\])?$/.test(element.get('message')?.trim() ?? '')
    ? undefined
    : textOf(flow, element, 'message');
  const message = written ?? template([`${flow.title}: ${titleOf(element) ?? 'got here'}`]);
  return [{ log: level ? { level, message } : message }];
};

const setVariable: Processor = (flow, element) => {
  element.get('mimeType');
  return [
    flow.setVariable(fixedName(flow, element, 'variableName'), partsOf(flow, element, element.required('value'))),
  ];
};
const removeVariable: Processor = (flow, element) => [
  flow.setVariable(fixedName(flow, element, 'variableName'), [{ code: 'null' }]),
];
const removeProperty: Processor = (flow, element) => {
  const [, start] = /^([\w.-]*)\*$/.exec(element.required('propertyName').toLowerCase()) ?? [];
  const all = [...flow.headerNames, 'Content-Type', 'http.status'];
  const names =
    start === undefined
      ? [fixedName(flow, element, 'propertyName')]
      : all.filter((name) => name.toLowerCase().startsWith(start));
  return names.map((name) => setProperty(flow, name, [{ code: name === 'http.status' ? '200' : 'null' }]));
};
const converted =
  (name: string): Processor =>
  (flow) =>
    flow.setPayload(valueOf(call(name, undefined, { code: flow.slot('payload') }).code));

/** Bytes are read as text wherever an expression needs that, so only a value has to change. */
const toText: Processor = (flow, element) =>
  setPayload(flow, element, [flow.isParsed ? call('text', 'text', flow.payload) : flow.payload]);
const unchanged: Processor = (flow, element) => setPayload(flow, element, [flow.payload]);

const fromJson: Processor = (flow, element) => {
  const type = element.get('returnClass');
  if (type && !type.startsWith('java.')) flow.app.note(element, `The payload is the JSON's own fields, not a ${type}.`);
  element.get('mimeType');
  return converted('fromJson')(flow, element);
};

export const messageProcessors: Processors = {
  logger,
  'set-variable': setVariable,
  'set-session-variable': setVariable,
  'remove-variable': removeVariable,
  'remove-session-variable': removeVariable,
  'set-payload': (flow, element) =>
    setPayload(flow, element, guardedPayload(flow.app.draft, partsOf(flow, element, element.required('value')))),
  'set-property': (flow, element) => [
    setProperty(flow, fixedName(flow, element, 'propertyName'), partsOf(flow, element, element.required('value'))),
  ],
  'remove-property': removeProperty,
  'copy-properties': (flow, element) => {
    const name = fixedName(flow, element, 'propertyName');
    const value = inboundProperty(flow, name);
    if (!value) throw new Untranslatable(`the property ${name}`);
    return [setProperty(flow, name, [value])];
  },
  'message-properties-transformer': messageProperties,
  'expression-transformer': (flow, element) =>
    setPayload(flow, element, [expressionOf(flow, element, element.required('expression'))]),
  'expression-component': assignments,
  'append-string-transformer': (flow, element) =>
    setPayload(flow, element, [flow.payload, ...partsOf(flow, element, element.required('message'))]),
  'object-to-string-transformer': toText,
  'byte-array-to-string-transformer': toText,
  'file:file-to-string-transformer': unchanged,
  'file:file-to-byte-array-transformer': unchanged,
  'object-to-byte-array-transformer': unchanged,
  'string-to-byte-array-transformer': unchanged,
  'jms:jmsmessage-to-object-transformer': unchanged,
  'jms:object-to-jmsmessage-transformer': unchanged,
  'xml:dom-to-xml-transformer': unchanged,
  'xml:xml-to-dom-transformer': unchanged,
  'base64-encoder-transformer': converted('base64'),
  'base64-decoder-transformer': (flow) => flow.setPayload(valueOf(call('fromBase64', undefined, flow.payload).code)),
  'json:json-to-object-transformer': fromJson,
  'json:object-to-json-transformer': (flow, element) => {
    element.get('mimeType');
    const type = "'application/json'";
    return flow.isParsed
      ? flow.setPayload(valueOf(call('toJson', 'text', flow.payload).code), type, 'fromJson')
      : [flow.point({ contentType: type })];
  },
  'json:xml-to-json-transformer': (flow) =>
    flow.setPayload(`\${toJson(fromXml(${flow.slot('payload')}))}`, "'application/json'", 'fromJson'),
  'combine-collections-transformer': (flow) => flow.setPayload(`\${flatten(${flow.slot('body')})}`),
  'http:body-to-parameter-map-transformer': (flow) =>
    flow.setPayload("${request.method == 'GET' ? request.query : request.body}"),
  'http:response-builder': (flow, element) => {
    const own = Object.entries({ 'http.status': element.get('status'), 'Content-Type': element.get('contentType') });
    const headers = element.all('header').map((each) => [fixedName(flow, each, 'name'), each.required('value')]);
    return [...own, ...headers].flatMap(([name, value]) =>
      value ? [setProperty(flow, name!, partsOf(flow, element, value))] : [],
    );
  },
  'echo-component': (flow) => [{ log: template([flow.payload]) }],
  'log-component': (flow) => [{ log: template([flow.payload]) }],
  'tracking:custom-event': (flow, element) => {
    const entries = element
      .all('meta-data')
      .flatMap((each) => [` ${each.required('key')}=`, ...partsOf(flow, each, each.required('value'))]);
    return [{ log: template([...partsOf(flow, element, element.required('event-name')), ...entries]) }];
  },
  'tracking:transaction': (flow, element) => [
    { log: template(['Transaction ', ...partsOf(flow, element, element.required('id'))]) },
  ],
};
