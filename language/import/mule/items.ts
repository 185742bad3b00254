import { call, valueOf, type Term } from '../bus/code.ts';
import type { Element } from '../bus/element.ts';
import { ifRead, type Step } from '../bus/prune.ts';
import type { MuleFlow, Processor } from './app.ts';
import { expressionOf } from './mel.ts';

/** Runs steps for each item, on a copy of the variables. */
export function forItems(flow: MuleFlow, over: Term, steps: () => Step[], isCollected: boolean): Step[] {
  const item = flow.app.names.take('item');
  const inner = flow.aside(
    () => [flow.point({ payload: item, body: item }), ...steps()],
    () => valueOf(flow.slot('body')),
  );
  const split = { over: valueOf(over.code), as: item, stopOnError: true, steps: inner.steps };
  if (!isCollected) return [{ split }];
  const id = flow.app.names.take('each item');
  return [
    { id, split: { ...split, collect: inner.result } },
    flow.point({ payload: `${id}.results`, body: `${id}.results` }),
  ];
}

export function itemsOf(flow: MuleFlow, element: Element, attribute: string): Term {
  const written = element.get(attribute);
  return written === undefined || /^#\[(?:message\.)?payload\]$/.test(written)
    ? { code: flow.slot('body') }
    : expressionOf(flow, element, written);
}

/** Whether a variable that the loop may set is named outside it, or is worked out from itself. */
function carriesVariables(flow: MuleFlow, loop: Element): boolean {
  const { text } = loop.file;
  const outside = text.slice(0, loop.xml.start) + text.slice(loop.xml.end);
  const isNamedIn = (name: string, place: string) =>
    new RegExp(`(?<!\\w)${name.replace(/\W/g, '.')}(?!\\w)`).test(place);
  return loop.descendants().some((each) => {
    if (/^(?:expression-component|enricher)$/.test(each.name)) return true;
    if (each.name === 'flow-ref')
      return flow.app
        .find(each.get('name'))
        ?.descendants()
        .some(({ name }) => /variable$|^flow-ref$/.test(name));
    const name = each.name.endsWith('-variable') ? each.get('variableName') : undefined;
    return name !== undefined && isNamedIn(name, outside + (each.get('value') ?? ''));
  });
}

export const foreach: Processor = (flow, element) => {
  const { app } = flow;
  const [all, size] = [itemsOf(flow, element, 'collection'), app.number(element, 'batchSize') ?? 1];
  const over = size > 1 ? call('chunk', undefined, all, { code: String(size) }) : all;
  const counter = app.variable(element.get('counterVariableName') ?? 'counter');
  element.get('rootMessageVariableName');
  const hasFilter = element.descendants().some(({ name }) => name.endsWith('filter'));
  if (hasFilter || !carriesVariables(flow, element)) {
    if (hasFilter && carriesVariables(flow, element))
      app.note(element, 'Variables that are set for one item are not kept for the next, or after the loop.');
    return forItems(flow, over, () => [ifRead({ [counter]: '${index + 1}' }), ...flow.process(element.parts)], false);
  }
  // A `split` would give each item its own copy of the variables.
  const [items, done, item, id] = ['items', 'items done', 'item', 'each item'].map((name) => app.names.take(name)) as [
    string,
    string,
    string,
    string,
  ];
  const [kept, restore] = flow.keep();
  const start = { set: { [items]: valueOf(call('list', undefined, over).code), [done]: 0 } };
  const steps = [
    { set: { [item]: `\${${items}[${done}]}`, [done]: `\${${done} + 1}` } },
    ifRead({ [counter]: valueOf(done) }),
    flow.point({ payload: item, body: item }),
    ...flow.process(element.parts),
    ...restore(),
    { goto: id },
  ];
  return [kept, start, { id, when: `${done} < length(${items})`, steps }];
};
