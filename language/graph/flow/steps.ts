import { childOf, nodeAt } from '../../source/yaml-path.ts';
import type { YamlNode } from '../../source/yaml-tree.ts';
import { counted } from '../../wording.ts';
import type { NodeContent, Path } from '../graph.ts';
import type { PlaceFinder } from '../place-finder.ts';
import { around, box, columns, frame, guarded, space, stack, withRoutes, type Block } from './blocks.ts';
import { Jumps, responseTarget } from './jumps.ts';
import { bare, handlerLook, stepLook, writtenKind } from './step-looks.ts';
import { isOn, itemsOf, shorthandAt, textAt } from './written.ts';

export interface Context {
  readonly placeOf: PlaceFinder;
  readonly collapsed: ReadonlySet<string>;
  /** The id of the node that holds what is being built. */
  readonly parent: string;
  readonly jumps?: Jumps;
}

/** A node of the YAML tree with its path. The node is missing where nothing is written. */
export interface Written {
  readonly node: YamlNode | undefined;
  readonly path: Path;
}

interface Member extends Written {
  readonly node: YamlNode;
  readonly content: Pick<NodeContent, 'id' | 'parent' | 'place'>;
}

const rowGap = 34;

export function within({ node, path }: Written, ...steps: Path): Written {
  return { node: nodeAt(node, steps), path: [...path, ...steps] };
}

/** An item is known by its `id`, or else by its rank among those of its kind, so that most edits leave it its node. */
function membersOf(list: Written, context: Context): Member[] {
  const seen = new Map<string, number>();
  const { node: all } = list;
  if (all?.kind !== 'list') return [];
  return all.items.map((node, index) => {
    const name = textAt(node, 'id') || `~${writtenKind(node) ?? ''}`;
    const rank = seen.get(name) ?? 0;
    seen.set(name, rank + 1);
    const path = [...list.path, index];
    const id = `${context.parent}/${list.path.at(-1)}/${name}${rank ? `#${rank}` : ''}`;
    return { node, path, content: { id, parent: context.parent, place: context.placeOf(path, all.slots[index]!) } };
  });
}

export function targetsIn(list: Written, context: Context): Map<string, string> {
  const named = membersOf(list, context).map(({ node, content }) => [textAt(node, 'id'), content.id] as const);
  return new Map(named.filter(([name]) => name).reverse());
}

/** The steps of a list, with a slot in each gap. */
export function stepRows(list: Written, context: Context): Block[] {
  const members = membersOf(list, context);
  const titles = members.map(({ node }) => stepLook(node).title);
  const gap = (index: number, label: string) => space(rowGap, { list: list.path, index, label });
  if (members.length === 0) return [space(44, { list: list.path, index: 0, label: 'as the first', isEmpty: true })];
  return [
    ...members.flatMap((member, index) => [gap(index, `before ${titles[index]}`), stepBlock(member, context)]),
    gap(members.length, `after ${titles.at(-1)}`),
  ];
}

/** A list of steps that its own `goto`s can land in. */
export function stepList(list: Written, context: Context): Block[] {
  const jumps = new Jumps(targetsIn(list, context), context.jumps);
  return jumps.beside(stepRows(list, { ...context, jumps }));
}

function stepBlock(step: Member, context: Context): Block {
  const { node, content } = step;
  const inner = { ...context, parent: content.id };
  const isExcluded = isOn(node, 'exclude');
  const card: NodeContent = { ...stepLook(node), ...content, role: 'step', shape: 'card' };
  if (isExcluded) return box(card);

  let block = withRoutes(kindBlock(step, card, inner), handlerRoutes(within(step, 'handlers'), inner));
  if (['always-begin', 'begin-or-join'].includes(textAt(node, 'transaction'))) {
    block = around(transactionBoundary(content.id), block, 26, 12);
  }
  const when = textAt(node, 'when');
  return when
    ? guarded({ ...conditionLook(when), id: `${content.id} when`, parent: content.id, role: 'decoration' }, block)
    : block;
}

function kindBlock(step: Member, card: NodeContent, context: Context): Block {
  const { node } = step;
  const kind = writtenKind(node);
  if (kind === 'goto' || kind === 'stop') {
    return box({ ...card, opens: jump(node, card.id, context) }, isOn(node, 'async'));
  }
  if (kind === 'call') return box({ ...card, opens: shorthandAt(childOf(node, kind), 'flow') });
  if (kind !== 'split' && kind !== 'fanOut' && kind !== 'choose' && kind !== 'steps') return box(card);
  if (context.collapsed.has(card.id)) {
    return box({ ...card, collapsed: true, chips: [counted(stepsInside(node), 'step'), ...(card.chips ?? [])] });
  }
  // No jump leaves an item or a branch.
  const apart = { ...context, jumps: undefined };
  const body = {
    split: () => stack(stepList(within(step, 'split', 'steps'), apart)),
    fanOut: () => branches(within(step, 'fanOut', 'branches'), apart),
    choose: () => choices(within(step, 'choose'), context),
    steps: () => stack(stepList(within(step, 'steps'), context)),
  }[kind]();
  return frame({ ...card, shape: 'frame', collapsed: false }, body);
}

function branches(list: Written, context: Context): Block {
  const members = membersOf(list, context);
  if (members.length === 0) return stack(stepRows(list, context));
  const blocks = members.map((member, index) => {
    const slot = { list: list.path, index, label: `as branch ${index + 1}` };
    return stack([space(20, slot), stepBlock(member, context), space(6)]);
  });
  const last = space(22, { list: list.path, index: members.length, label: 'as the last branch' });
  return stack([space(6), columns(blocks), last]);
}

function choices(list: Written, context: Context): Block {
  const members = membersOf(list, context);
  const blocks = members.map((member) => {
    const pill = box({
      ...conditionLook(textAt(member.node, 'when')),
      ...member.content,
      kind: 'Choice',
      role: 'choice',
    });
    return stack([pill, ...stepList(within(member, 'steps'), { ...context, parent: member.content.id })]);
  });
  if (members.every(({ node }) => textAt(node, 'when'))) {
    const { parent } = context;
    blocks.push(box({ ...conditionLook(''), tone: 'plain', id: `${parent} otherwise`, parent, role: 'decoration' }));
  }
  return stack([space(8), columns(blocks), space(8)]);
}

export function handlerRoutes(list: Written, context: Context): Block[] {
  return membersOf(list, context).map((member) => {
    const { node, content } = member;
    const opens = jump(node, content.id, context);
    const note = box({ ...handlerLook(node), ...content, opens, role: 'handler', shape: 'note' });
    if (!childOf(node, 'steps')) return note;
    return stack([note, ...stepList(within(member, 'steps'), { ...context, parent: content.id })]);
  });
}

/** Records a jump to a step or the response. Gives the name of the flow, if that is where it leads. */
function jump(node: YamlNode, from: string, { jumps }: Context): string | undefined {
  const target = textAt(node, 'goto');
  if (target) return jumps?.add(from, target) ? undefined : target;
  if (textAt(node, 'stop') === 'success') jumps?.add(from, responseTarget);
  return undefined;
}

function conditionLook(when: string) {
  const title = when ? `if ${bare(when)}` : 'otherwise';
  return { icon: 'git-branch', tone: 'yellow', kind: 'Condition', title, shape: 'pill' } as const;
}

export function transactionBoundary(parent: string): NodeContent {
  const look = { icon: 'database', tone: 'teal', kind: 'Transaction', title: 'Transaction' } as const;
  return { ...look, id: `${parent} transaction`, parent, role: 'decoration', shape: 'boundary' };
}

export function stepsInside(node: YamlNode | undefined): number {
  const holders = [node, childOf(node, 'split'), ...itemsOf(childOf(node, 'choose'))];
  const lists = [...holders.map((holder) => childOf(holder, 'steps')), nodeAt(node, ['fanOut', 'branches'])];
  return lists.flatMap(itemsOf).reduce((count, step) => count + 1 + stepsInside(step), 0);
}
