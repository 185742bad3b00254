import { fieldOf, fieldsOf, labelOf, type Diagram, type Item } from '../../language/enactor/diagram.ts';
import type { Estate } from '../../language/enactor/estate.ts';
import { httpFactory, itemKinds } from '../../language/enactor/items.ts';
import { isServiceProvider, linkKindBetween, portsOf } from '../../language/enactor/links.ts';
import { readDiagram } from '../../language/enactor/read.ts';
import { escapeText } from '../../language/source/xml-edit.ts';
import { elementAt, type XmlElement } from '../../language/source/xml-tree.ts';
import type { Completions, Suggestion } from '../completion/suggestion.ts';
import { wordAt } from '../completion/word.ts';
import { itemAt } from './context.ts';
import { elementsAt } from './element-completion.ts';

/** What could be written at an offset of a diagram, in which a tag may be half typed. */
export function xmlCompletions(estate: Estate, file: Diagram, offset: number): Completions {
  const { text } = file;
  const before = text.slice(Math.max(0, offset - 500), offset);
  const typed = /<[\w:.-]*$/.exec(before)?.[0];
  if (typed !== undefined) {
    const span = { start: offset - typed.length, end: offset };
    const isInWholeTag =
      /^[\w:.-]*(?:\s[^<>]*)?\/?>/.test(text.slice(offset, offset + 500)) && file.document.problems.length === 0;
    // Without the half-typed tag, the rest of the file can be read.
    const without = readDiagram({ path: file.path, text: `${text.slice(0, span.start)} ${text.slice(offset)}` });
    return { span, suggestions: isInWholeTag ? [] : elementsAt(without, span.start), inExpression: false };
  }
  const element = elementAt(file.document.root, offset);
  const item = itemAt(file, offset);
  const here = { start: offset, end: offset };
  if (!element || offset < element.contentStart || offset > element.contentEnd)
    return { span: here, suggestions: [], inExpression: false };
  const isLeaf = element.children.length === 0 && item && element !== item.element && !isWrapper(item, element);
  if (!isLeaf) return { span: here, suggestions: elementsAt(file, offset), inExpression: false };
  const lead = text.slice(element.contentStart, offset);
  const open = /([$#])\\?\{([^}]*)$/.exec(lead);
  if (open)
    return { span: wordAt(text, offset, /[\w.]/), suggestions: inExpression(estate, item, open), inExpression: true };
  const suggestions = valuesOf(estate, item, element.local).map((each) => ({ ...each, text: escapeText(each.label) }));
  return { span: wordAt(text, offset, /[^\s<>,]/), suggestions, inExpression: false };
}

function isWrapper({ kind }: Item, { local, parent }: XmlElement): boolean {
  return local !== parent?.local && Object.values(itemKinds[kind].fields).some(({ within }) => within?.includes(local));
}

export function plainNames(labels: Iterable<string>): Suggestion[] {
  return Array.from(labels, (label) => ({ label, kind: 'value' }));
}

export function itemNames(items: Iterable<Item>): Suggestion[] {
  return Array.from(items, (item) => ({
    label: item.id,
    kind: item.kind === 'queue' ? 'queue' : item.kind === 'provider' ? 'connector' : 'flow',
    detail: `${itemKinds[item.kind].title}${labelOf(item) === item.id ? '' : `: ${labelOf(item)}`}`,
  }));
}

function valuesOf(estate: Estate, item: Item, tag: string): Suggestion[] {
  const { byId, items, devices } = estate;
  const { from, to } = estate.links.find((link) => link.item.element === item.element && !link.inbound) ?? {};
  const ends = () =>
    items.filter((each) => each.id && each.kind !== 'group' && (each.kind !== 'provider' || isServiceProvider(each)));
  switch (tag) {
    case 'fromId':
      return itemNames(ends().filter((each) => !to || linkKindBetween(each, to)));
    case 'toId':
      return itemNames(ends().filter((each) => !from || linkKindBetween(from, each)));
    case 'fromOutputId':
      return plainNames(from ? portsOf(from, 'output') : []);
    case 'toInputId':
      return plainNames(to ? portsOf(to, 'input') : []);
    case 'inboundQueues':
      return itemNames(byId.QUEUE.values());
    case 'provider':
    case 'providerId': {
      const queue = [item, from, to].find((each) => each?.kind === 'queue');
      const listed = new Set(queue && fieldsOf(queue, 'provider').map(({ value }) => value));
      const fitting = [...byId.PROVIDER.values()].filter((each) => !(queue && isServiceProvider(each)));
      return itemNames(fitting.sort((a, b) => Number(listed.has(b.id)) - Number(listed.has(a.id))));
    }
    case 'hostId':
    case 'fromHostId':
    case 'toHostId':
      return plainNames(devices);
    case 'connectionFactoryClassName':
      return plainNames(new Set([httpFactory, ...items.flatMap((each) => fieldOf(each, tag)?.value ?? [])]));
    default:
      return plainNames(itemKinds[item.kind].fields[tag]?.options ?? []);
  }
}

function inExpression({ properties }: Estate, item: Item, [, sign, typed = '']: RegExpExecArray): Suggestion[] {
  if (sign === '$' || /getConfigValue\(\s*['"][^'"]*$/.test(typed)) {
    return Array.from(properties?.properties.keys() ?? [], (label) => ({ label, kind: 'constant' }));
  }
  return [
    ...fieldsOf(item, 'variable').map(({ value }): Suggestion => ({ label: value, kind: 'field' })),
    {
      label: 'getConfigValue',
      kind: 'function',
      snippet: "getConfigValue('$1','$2')",
      documentation: 'A property of enactor.xml, or else a default.',
    },
    { label: 'concat', kind: 'function', snippet: 'concat($1)', documentation: 'Joins texts.' },
  ];
}
