import { call, field, textTerm, valueOf, type Term } from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import type { Step } from '../bus/prune.ts';
import { expression, isJson, replaced } from './expressions.ts';
import type { Mediator, SynapseFlow } from './flow.ts';
import { documentOf, inlineJson, jsonType, setElement, setXml } from './payloads.ts';
import { contentTypeOf, variableFor } from './properties.ts';
import { asText, isNodes } from './xpath.ts';

const typeOf = (end: Element) => (end.get('type') ?? 'custom').replace('envelope', 'body');
const pathOf = (flow: SynapseFlow, source: Element) =>
  typeOf(source) === 'custom' ? expression(flow, source.required('xpath')) : undefined;

/** The fields that a JSON path leads through. */
function keysOf(flow: SynapseFlow, written: string): readonly string[] {
  const path = expression(flow, written);
  if (!isJson(path)) throw new Untranslatable('a target inside an XML payload');
  if (!path.keys) throw new Untranslatable('a target that is more than names');
  return path.keys;
}

/** The steps that work out a source as a JSON value, and that value. */
function jsonOf(flow: SynapseFlow, source: Element): { steps: Step[]; value: Term } {
  const [from, path] = [typeOf(source), pathOf(flow, source)];
  if (from === 'body') return { steps: [], value: { code: flow.slot('body') } };
  if (path && isJson(path)) return { steps: [], value: path };
  if ((path && isNodes(path)) || source.children.length > 0) throw new Untranslatable('XML as a part of JSON');
  const name = flow.config.names.take('enrichment');
  if (from === 'inline') return { steps: [{ set: { [name]: inlineJson(flow, source.text) } }], value: { code: name } };
  const property = path ? undefined : source.required('property');
  if (property && flow.slot(`${property} is XML`) !== 'null') throw new Untranslatable('XML that a property holds');
  // A property often holds JSON as text.
  const held = path ?? { code: variableFor(flow, property!) };
  const text = asText(held).code;
  const parsed = `matches(${text}, '^\\\\s*[\\\\[{]') ? fromJson(${text}) : ${held.code}`;
  return { steps: [{ set: { [name]: valueOf(parsed) } }], value: { code: name } };
}

/** A child joins a list's items, or an object's fields. */
function withChild(parent: Term, child: Term): string {
  return `typeOf(${parent.code}) == 'list' ? concat(${parent.code}, [${child.code}]) : merge(${parent.code}, ${child.code})`;
}

function toProperty(flow: SynapseFlow, source: Element, name: string): Step[] {
  const set = (value: Term) => ({ set: { [variableFor(flow, name)]: valueOf(value.code) } });
  if (typeOf(source) === 'body') {
    return [
      set({ code: flow.slot('body') }),
      flow.assign(`${name} payload`, valueOf(flow.slot('payload'))),
      flow.put(`${name} type`, contentTypeOf(flow)),
    ];
  }
  const path = pathOf(flow, source);
  const isXml = path !== undefined && isNodes(path);
  const { steps, value } = isXml ? { steps: [], value: { code: `${path.code}[0]` } } : jsonOf(flow, source);
  return [
    ...steps,
    set(value),
    flow.point({ [`${name} payload`]: 'null', [`${name} is XML`]: isXml ? 'true' : 'null' }),
  ];
}

function toBody(flow: SynapseFlow, source: Element): Step[] {
  const name = typeOf(source) === 'property' ? source.required('property') : undefined;
  if (name && flow.slot(`${name} payload`) !== 'null') {
    return [
      flow.assign('payload', valueOf(flow.slot(`${name} payload`))),
      flow.assign('body', valueOf(variableFor(flow, name))),
      flow.put('contentType', { code: flow.slot(`${name} type`) }),
    ];
  }
  if (typeOf(source) === 'body') return [];
  if (source.children.length > 0) return setElement(flow, source);
  if (typeOf(source) === 'inline') return flow.setPayload(inlineJson(flow, source.text), jsonType);
  const path = pathOf(flow, source);
  if (path && isNodes(path)) return setXml(flow, documentOf(flow, source, path, `${path.code}[0]`));
  const { steps, value } = jsonOf(flow, source);
  return [...steps, ...flow.setPayload(valueOf(value.code), jsonType)];
}

function intoJson(flow: SynapseFlow, source: Element, keys: readonly string[], isChild: boolean): Step[] {
  const body = { code: flow.slot('body') };
  const { steps, value } = jsonOf(flow, source);
  const part = isChild ? withChild(keys.reduce(field, body), value) : value.code;
  return [...steps, ...flow.setPayload(valueOf(replaced(body, keys, part)), jsonType)];
}

/** The source lists the fields to remove, with commas between them. */
function removeFromJson(flow: SynapseFlow, source: Element): Step[] {
  const paths = /^json-eval\(([^]*)\)$/.exec(source.required('xpath').trim())?.[1]?.split(',');
  if (!paths) throw new Untranslatable('a target inside an XML payload');
  source.get('type');
  return paths.flatMap((path) => {
    const body = { code: flow.slot('body') };
    const parents = [...keysOf(flow, `json-eval(${path})`)];
    const last = parents.pop();
    if (last === undefined) throw new Untranslatable('the whole payload as its target');
    const rest = call('omit', undefined, parents.reduce(field, body), { code: `[${textTerm(last).code}]` });
    return flow.setPayload(valueOf(replaced(body, parents, rest.code)), jsonType);
  });
}

/** Keeps the payload or a part of it in a property, replaces the payload, or changes a part of a JSON payload. */
export const enrich: Mediator = (flow, element) => {
  const [source, target] = [element.child('source'), element.child('target')];
  if (!source || !target) throw new Untranslatable('no source or target');
  source.get('clone');
  const [to, action] = [typeOf(target), target.get('action') ?? 'replace'];
  if (to === 'custom' && /^(?:replace|child)$/.test(action))
    return intoJson(flow, source, keysOf(flow, target.required('xpath')), action === 'child');
  if (to === 'body' && action === 'remove') return removeFromJson(flow, source);
  if (to === 'body' && action === 'replace') return toBody(flow, source);
  if (to === 'property' && action === 'replace') return toProperty(flow, source, target.required('property'));
  throw new Untranslatable(`the action ${action} on a ${to} target`);
};
