import { binary, call, textTerm, valueOf, type Term } from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import { ifRead, type Step } from '../bus/prune.ts';
import { withComment } from '../yaml.ts';
import { peek } from './config.ts';
import { expression, isJson, replaced } from './expressions.ts';
import type { Copy, Mediator, SynapseFlow } from './flow.ts';
import { documentOf, envelopeAround, inNamespace, jsonType, setXml, soap } from './payloads.ts';
import { sendToTarget } from './sending.ts';
import { afterMediators, either, respond, sequenceIn } from './sequences.ts';
import { contentOf, isNodes, localName } from './xpath.ts';

/** The list that an element's expression finds, and the steps that make one item the payload. */
function itemsOf(flow: SynapseFlow, element: Element, item: string): { over: Term; take: () => Step[] } {
  const over = expression(flow, element.required('expression'));
  const path = element.is('preservePayload') ? element.get('attachPath') : (element.get('attachPath'), undefined);
  const parent = path ? expression(flow, path) : undefined;
  if (isJson(over)) {
    const keys = !element.is('preservePayload') ? [] : parent && isJson(parent) ? parent.keys : over.keys;
    if (!keys) throw new Untranslatable('an attachPath that is more than names');
    return { over, take: () => flow.setPayload(valueOf(replaced({ code: flow.slot('body') }, keys, item)), jsonType) };
  }
  if (!isNodes(over) || (element.is('preservePayload') && !(parent && isNodes(parent))))
    throw new Untranslatable('an expression that is not a path');
  const take = () => {
    if (!parent || !isNodes(parent)) return setXml(flow, documentOf(flow, element, over, item));
    flow.remark(`Of the payload around each item, only <${localName(parent)}> is kept.`, element);
    const whole = replaced({ code: `${parent.code}[0]` }, [localName(over)], item);
    return setXml(flow, documentOf(flow, element, parent, whole));
  };
  return { over, take };
}

const endless = (steps: Step[]) => (steps.at(-1)?.stop === 'success' ? steps.slice(0, -1) : steps);

/** The way of one copy, to its end or to an `aggregate`. After a `call`, it goes on with the mediators that follow. */
function wayOf(flow: SynapseFlow, at: Element, target: Element, copy: Copy, first: () => Step[]): Step[] {
  const { following } = flow;
  const calls = flow.config.reach(target).some((each) => each.name === 'call' && peek(each, 'blocking') !== 'true');
  const goesOn = calls && (!at.is('continueParent') || following.some(({ name }) => name === 'aggregate'));
  const mediators = () => [
    flow.point({ reply: 'null', isSent: 'null' }),
    ...first(),
    ...(sequenceIn(flow, target, 'sequence')?.() ?? []),
    ...sendToTarget(flow, target),
    ...(goesOn && flow.slots ? flow.mediate(following) : []),
  ];
  return endless(flow.aside(() => flow.as({ copy }, () => flow.through(mediators, () => afterMediators(flow)))).steps);
}

function newCopy({ config }: SynapseFlow): Copy {
  return { share: config.names.take('share'), answer: config.names.take('answer') };
}

const present = (list: string) => `filter(${list}, each => each != null)`;

/** What follows the copies: the `aggregate` that they came to, the first answer that one gave, or the rest of the flow. */
function afterCopies(
  flow: SynapseFlow,
  at: Element,
  joined: Copy['joined'],
  shares: string,
  answers: string | undefined,
): Step[] {
  const answer = answers && flow.config.names.take('first answer');
  const slots = {
    status: `${answer}.status`,
    contentType: `${answer}.contentType`,
    payload: `${answer}.payload`,
    noBody: 'null',
  };
  const onward = () => {
    if (!joined) return at.is('continueParent') ? [] : flow.ending();
    const { at: complete, phase, rest } = joined;
    const mediators = () => [
      ...aggregated(flow, complete, present(shares)),
      ...(sequenceIn(flow, complete, 'sequence')?.() ?? flow.mediate(complete.parts)),
      ...flow.mediate(rest),
    ];
    const parent =
      at.is('continueParent') && !flow.following.some(({ name }) => name === 'aggregate') ? flow.following : [];
    return flow.as({ phase }, () =>
      flow.through(
        () => [...flow.mediate(parent), ...(flow.slots ? mediators() : [])],
        () => afterMediators(flow),
      ),
    );
  };
  if (!answer) return onward();
  const answered = binary({ code: answer }, '!=', { code: 'null' });
  return [
    { set: { [answer]: `\${${present(answers)}[0]}` } },
    ...either(flow, answered, () => [flow.point(slots), ...respond(flow)], onward),
  ];
}

function aggregated(flow: SynapseFlow, complete: Element, shares: string): Step[] {
  const path = expression(flow, complete.required('expression'));
  const holder = complete.get('enclosingElementProperty');
  const root = holder && flow.config.propertiesFrom(flow.at, holder)[0]?.children[0]?.xml;
  const answer = flow.point({ isResponse: 'true', status: '200', noBody: 'null' });
  complete.get('aggregateElementType');
  if (!isNodes(path))
    return [answer, ...flow.setPayload(root ? { [root.local]: valueOf(shares) } : valueOf(shares), jsonType)];
  const all = `flatten(${shares})`;
  const fields = /^\$body$|\*$/.test(path.last)
    ? `toObject(distinct(flatten(map(${all}, each => keys(each)))), name => name, name => select(${all}, name))`
    : `{ ${textTerm(localName(path)).code}: ${inNamespace(flow, complete, path, all).code} }`;
  if (root) return [answer, ...setXml(flow, { [root.local]: valueOf(fields) })];
  return [
    answer,
    ...flow.setPayload(
      valueOf(envelopeAround(fields, `'${soap.soap11.namespace}'`)),
      soap.soap11.contentType,
      'fromXml',
    ),
  ];
}

const aggregate: Mediator = (flow, element) => {
  const { copy, phase, following } = flow;
  const complete = element.child('onComplete');
  if (!copy || !complete) throw new Untranslatable('messages that no iterate or clone here has made');
  element.get('id');
  const path = expression(flow, complete.required('expression'));
  const condition = element.child('completeCondition')?.settle();
  const counts = ['min', 'max'].map((name) => condition?.child('messageCount')?.get(name) ?? '-1');
  if (condition?.get('timeout') || counts.some((count) => count !== '-1'))
    flow.remark('<aggregate> now waits for all of its messages, whatever its completeCondition.', element);
  copy.joined ??= { at: complete.settle(), phase, rest: following };
  const share = isNodes(path) && path.last.endsWith('*') ? call('list', undefined, contentOf(flow)) : path;
  return [{ set: { [copy.share]: valueOf(share.code) } }, flow.stop()];
};

const waited = 'The copies are now waited for, and if one fails the run fails.';

const iterate: Mediator = (flow, element) => {
  const { names } = flow.config;
  const [id, item, copy] = [names.take(element.get('id') || 'items'), names.take('item'), newCopy(flow)];
  const { over, take } = itemsOf(flow, element, item);
  const target = element.child('target');
  if (!target) throw new Untranslatable('no target');
  const steps = wayOf(flow, element, target, copy, take);
  const kept = [...(copy.joined ? [copy.share] : []), ...(copy.isAnswered ? [copy.answer] : [])];
  const collect = kept.length > 0 ? Object.fromEntries(kept.map((name) => [name, valueOf(name)])) : undefined;
  const split = {
    over: valueOf(over.code),
    as: item,
    parallel: !element.is('sequential') || undefined,
    steps,
    collect,
  };
  const results = (name: string) => `map(${id}.results, each => each.${name})`;
  const step = withComment({ id: collect && id, split }, copy.joined ? undefined : flow.config.note(element, waited));
  return [
    step,
    ...afterCopies(flow, element, copy.joined, results(copy.share), copy.isAnswered ? results(copy.answer) : undefined),
  ];
};

const clone: Mediator = (flow, element) => {
  if (element.get('iterations')) throw new Untranslatable('iterations');
  element.get('id');
  const copies = element.all('target').map((target) => ({ target, ...newCopy(flow) }) as Copy & { target: Element });
  if (copies.length === 0) throw new Untranslatable('no target');
  // What the branches assign is merged afterwards, so the parent keeps its message apart.
  const shadowed = Object.entries(flow.slots!).filter(([, code]) =>
    code.match(/\w+/g)?.some((word) => flow.config.slotOf(word)),
  );
  const saved = shadowed.map(([slot, code]) => [slot, flow.config.names.take(`own ${slot}`), code] as const);
  const branches = copies.map((copy) => ({ steps: wayOf(flow, element, copy.target, copy, () => []) }));
  const joined = copies.find((copy) => copy.joined)?.joined;
  const list = (names: readonly string[]) => `[${names.join(', ')}]`;
  const answers = copies.filter(({ isAnswered }) => isAnswered).map(({ answer }) => answer);
  return [
    ifRead(Object.fromEntries(saved.map(([, name, code]) => [name, valueOf(code)]))),
    withComment(
      { fanOut: { parallel: element.is('sequential') ? false : undefined, branches } },
      joined ? undefined : flow.config.note(element, waited),
    ),
    flow.point(Object.fromEntries(saved.map(([slot, name]) => [slot, name]))),
    ...afterCopies(
      flow,
      element,
      joined,
      list(copies.filter((copy) => copy.joined).map(({ share }) => share)),
      answers.length > 0 ? list(answers) : undefined,
    ),
  ];
};

/** Each item goes through the sequence in turn, and what it becomes takes its place. */
const foreach: Mediator = (flow, element) => {
  const { names } = flow.config;
  const [id, item] = [names.take(element.get('id') || 'items'), names.take('item')];
  const { over, take } = itemsOf(flow, element, item);
  const inside = flow.config.reach(element);
  const changes = inside.some(({ name }) => /^(?:payloadFactory|enrich|call|callout)$/.test(name));
  const keys = isJson(over) ? over.keys : undefined;
  if (changes && !keys) throw new Untranslatable('changes to XML in place');
  if (inside.some(({ name, xml }) => name === 'property' && xml.parent?.local !== 'log'))
    flow.remark('A property that is set in <foreach> now lasts only for that item.', element);
  const { steps, result } = flow.aside(
    () => [...take(), ...(sequenceIn(flow, element, 'sequence')?.() ?? [])],
    () => flow.slot('body'),
  );
  const split = {
    over: valueOf(over.code),
    as: item,
    stopOnError: true,
    steps,
    collect: changes ? valueOf(result!) : undefined,
  };
  if (!changes) return [{ split }];
  return [
    { id, split },
    ...flow.setPayload(valueOf(replaced({ code: flow.slot('body') }, keys!, `${id}.results`)), jsonType),
  ];
};

export const splittingMediators = { iterate, clone, aggregate, foreach };
