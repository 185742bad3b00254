import { textTerm, valueOf } from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import type { Slots } from '../bus/flow.ts';
import { ifRead, type Step } from '../bus/prune.ts';
import { literal, unlessEmpty, withComment, type YamlFields } from '../yaml.ts';
import { kindOf, MuleFlow, titleOf, type App, type Callee } from './app.ts';
import { guarded, isStrategy, strategiesOf } from './strategies.ts';
import { isSource } from './triggers.ts';

/** The flow file for an element. */
export function groupOf({ file }: Element): string {
  return file.name.replace(/\.xml$/i, '');
}

export function descriptionOf(element: Element): string | undefined {
  const text =
    element.children.find(({ name }) => name === 'description')?.text ??
    element.xml.attributes.find(({ name }) => name.endsWith(':description'))?.value;
  return text ? literal(text.replace(/\s+/g, ' ')) : undefined;
}

export function processorsOf(owner: Element): Element[] {
  return owner.parts.filter((each) => !isSource(each) && !isStrategy(each) && !each.name.endsWith('threading-profile'));
}

/** A filter ends the caller too, and only the caller's steps know its exception, so such a flow is copied into it. */
function mustBeCopied(app: App, owner: Element, seen = new Set([owner])): boolean {
  if (owner.parts.some(isStrategy)) return false;
  return owner.descendants().some((each) => {
    if (
      each.name.endsWith('filter') ||
      each.xml.attributes.some(({ value }) => /#\[.*(?<![.'"\w])exception\b/.test(value))
    )
      return true;
    const next = each.name === 'flow-ref' ? app.find(each.get('name')) : undefined;
    return next !== undefined && !seen.has(next) && mustBeCopied(app, next, seen.add(next));
  });
}

export function copied(flow: MuleFlow, owner: Element): Step[] {
  const { app } = flow;
  if (!app.callees.has(owner)) app.callees.set(owner, []);
  return app.inside(owner, () => flow.process(processorsOf(owner)));
}

export function flowRef(flow: MuleFlow, element: Element): Step[] {
  const name = flow.app.resolved(element.required('name'));
  if (name.includes('#[')) throw new Untranslatable('a name that is not fixed');
  const owner = flow.app.need(name);
  if (!/^(?:sub-)?flow$/.test(kindOf(owner))) return flow.app.inside(owner, () => flow.process([owner]));
  return mustBeCopied(flow.app, owner) ? copied(flow, owner) : called(flow, owner);
}

/** Calls a flow. Across a VM endpoint, variables stay behind, and outbound properties arrive as inbound ones. */
export function called(flow: MuleFlow, owner: Element, more: Step = {}, isAcross = false): Step[] {
  const { app } = flow;
  const sent = isAcross ? flow.headerNames.map((name) => `${textTerm(name).code}: ${flow.header(name).code}`) : [];
  const callee = calleeFor(app, owner, flow.isParsed, isAcross ? [] : flow.properties);
  if (callee.properties !== undefined) flow.readsProperties = true;
  const given = callee.params.flatMap((name) => {
    const slot = app.slotOf(name);
    if (isAcross && slot === 'headers') return [[name, valueOf(`{ ${sent.join(', ')} }`)]];
    return slot ? [[name, valueOf(flow.slot(slot))]] : [[name, isAcross ? null : valueOf(name)]];
  });
  const variables = isAcross ? [] : callee.variables;
  const id =
    variables.length + Object.keys(callee.fields).length > 0 ? app.names.take(`${callee.name} result`) : undefined;
  const slots = Object.entries(callee.fields).map(([slot, field]) => [slot, `${id}.body.${field}`]);
  for (const name of variables) flow.assigned.add(name);
  return [
    { id, call: given.length > 0 ? { flow: callee.name, with: Object.fromEntries(given) } : callee.name, ...more },
    ifRead(Object.fromEntries(variables.map((name) => [name, valueOf(`${id}.body.${name}`)]))),
    flow.point({ ...callee.fixed, ...Object.fromEntries(slots) }),
  ];
}

/** A flow that takes the message and the variables that it reads as params, and answers with those that it changes. */
export function calleeFor(app: App, owner: Element, isParsed: boolean, properties: readonly string[]): Callee {
  const known = app.callees.get(owner) ?? [];
  const serves = (each: Callee) =>
    (each.isParsed ?? isParsed) === isParsed && (each.properties ?? properties.join()) === properties.join();
  const callee = known.find(serves) ?? app.inside(owner, () => translated(app, owner, isParsed, properties));
  app.callees.set(owner, [...new Set([...known, callee])]);
  return callee;
}

function translated(app: App, owner: Element, isParsed: boolean, properties: readonly string[]): Callee {
  const title = owner.get('name') ?? titleOf(owner) ?? owner.name;
  const name = app.flowNames.take(title, 'flow');
  const shadows = ['payload', 'body', 'status', 'headers', 'answerStatus', ...properties].map((slot) => [
    slot,
    app.shadow(slot),
  ]);
  const first: Slots = { ...Object.fromEntries(shadows), ...(isParsed && { body: app.shadow('payload') }) };
  const flow = new MuleFlow(app, title, first);
  const { steps, onError } = guarded(flow, flow.process(processorsOf(owner)), strategiesOf(app, owner));
  const changed = Array.from(new Set(flow.touched), (slot): [string, string] => [slot, flow.slot(slot)]);
  const isFixed = ([slot, code]: [string, string]) =>
    slot !== 'payload' && slot !== 'body' && /^(?:null|\d+|'[^']*')$/.test(code);
  const fields: Record<string, string> = {};
  const body: Record<string, YamlFields[string]> = {};
  for (const [slot, code] of changed.filter((each) => !isFixed(each))) {
    fields[slot] = app.shadow(slot === 'body' && flow.isParsed ? 'payload' : slot);
    body[fields[slot]] = valueOf(code);
  }
  for (const variable of flow.assigned) body[variable] = valueOf(variable);
  const fieldsOfFlow = flow.finish({ description: descriptionOf(owner) }, steps, onError, { body: unlessEmpty(body) });
  const params = Object.keys(fieldsOfFlow.params ?? {});
  const remark = app.callees.get(owner)?.length
    ? `${title} again, for callers whose message has another form.`
    : undefined;
  app.draft.addFlow(groupOf(owner), name, withComment(fieldsOfFlow, remark));
  return {
    name,
    params,
    fields,
    fixed: Object.fromEntries(changed.filter(isFixed)),
    variables: [...flow.assigned],
    isParsed: params.some((param) => /^(?:payload|body)$/.test(app.slotOf(param) ?? '')) ? isParsed : undefined,
    properties: flow.readsProperties ? properties.join() : undefined,
  };
}
