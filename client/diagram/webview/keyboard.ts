import type { KeyboardEvent } from 'react';
import { headOf, isContainer } from '../../../language/graph/geometry.ts';
import type { GraphNode, Point } from '../../../language/graph/graph.ts';
import * as actions from './actions.ts';
import { graphOf, nodeOf, selectedItem, state, update, type Item, type Tool } from './store.ts';
import { fit, show, zoomBy } from './viewport.ts';

const directions: Readonly<Record<string, Point>> = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};
const nudge = 20;

const selectable = () => graphOf(state).nodes.filter(({ role }) => role !== 'decoration');

const anywhere: Readonly<Record<string, () => unknown>> = {
  '+': () => zoomBy(1.25),
  '=': () => zoomBy(1.25),
  '-': () => zoomBy(0.8),
  '0': () => fit(graphOf(state)),
  '/': () => update({ search: state.search ?? '' }),
  a: () => actions.openPalette(),
  o: () => actions.openDrawer('outline'),
  Home: () => actions.selectAndShow(selectable()[0]?.id),
  End: () => actions.selectAndShow(selectable().at(-1)?.id),
  PageDown: () => actions.selectAndShow(cycle(selectable(), nodeOf(state.selected), 1)?.id),
  PageUp: () => actions.selectAndShow(cycle(selectable(), nodeOf(state.selected), -1)?.id),
  Escape: () => update({ selected: undefined, notice: undefined, search: undefined, palette: undefined }),
};

const onItem: Readonly<Record<string, (item: Item) => unknown>> = {
  Enter() {
    actions.openDrawer('properties');
    requestAnimationFrame(() => document.getElementById('drawer')?.focus());
  },
  Delete: actions.remove,
  Backspace: actions.remove,
  t: actions.openText,
  b: actions.toggleBreakpoint,
};

const onNode: Readonly<Record<string, (node: GraphNode) => unknown>> = {
  ' ': actions.toggleCollapsed,
  m: actions.startMoving,
  l: (node) => actions.canLink(node) && actions.startLinking({ node: node.id, port: node.outputs?.[0] }),
};

/** A key that the diagram does not use goes on to VS Code, as those for undo and save do. */
export function onCanvasKey(event: KeyboardEvent): void {
  const isButtonPress = event.target instanceof HTMLButtonElement && (event.key === 'Enter' || event.key === ' ');
  const work = isButtonPress ? undefined : workFor(event);
  if (!work) return;
  event.preventDefault();
  event.stopPropagation();
  work();
}

function workFor({ key, altKey, ctrlKey, metaKey }: KeyboardEvent): (() => unknown) | undefined {
  const [item, node, direction] = [selectedItem(state), nodeOf(state.selected), directions[key]];
  if (ctrlKey || metaKey) return key === 'f' ? anywhere['/'] : undefined;
  if (state.tool && (direction || key === 'Enter' || key === 'Escape')) return () => steer(state.tool!, key);
  if (direction && altKey) return node && (() => push(node, direction));
  if (direction)
    return () => actions.selectAndShow((node ? (neighbour(node, direction) ?? node) : selectable()[0])?.id);
  if (altKey) return undefined;
  const [forItem, forNode] = [onItem[key], onNode[key]];
  return anywhere[key] ?? (item && forItem && (() => forItem(item))) ?? (node && forNode && (() => forNode(node)));
}

function push(node: GraphNode, { x, y }: Point): void {
  if (graphOf(state).view !== 'enactor') return actions.reorder(node, x + y < 0 ? -1 : 1);
  actions.shift(node.id, { x: node.x + x * nudge, y: node.y + y * nudge });
  actions.savePosition(node.id);
}

/** The arrow keys go through what the tool may be used on. */
function steer(tool: Tool, key: string): void {
  const by = key === 'ArrowUp' || key === 'ArrowLeft' ? -1 : 1;
  if (key === 'Escape') update({ tool: undefined });
  else if (tool.kind === 'link') {
    if (key === 'Enter') return actions.finishLinking(tool.aim);
    const aim = cycle(tool.targets, tool.aim, by);
    update({ tool: { ...tool, aim, pointer: undefined } });
    show(nodeOf(aim?.node));
  } else {
    if (key === 'Enter') return actions.finishPlacing(tool.aim);
    const aim = cycle(tool.slots, tool.aim, by);
    update({ tool: { ...tool, aim } });
    show(aim);
  }
}

export function cycle<T>(all: readonly T[], current: T | undefined, by: number): T | undefined {
  const index = all.indexOf(current as T);
  return all.at(index < 0 ? Math.min(0, by) : (index + by) % all.length);
}

/** The nearest node in a direction, where straying to the side counts double. */
function neighbour(from: GraphNode, direction: Point): GraphNode | undefined {
  const middle = (node: GraphNode) => ({
    x: node.x + (isContainer(node) ? Math.min(node.width / 2, 134) : node.width / 2),
    y: node.y + Math.min(node.height, headOf(node).height) / 2,
  });
  const start = middle(from);
  const costs = selectable().map((node) => {
    const [dx, dy] = [middle(node).x - start.x, middle(node).y - start.y];
    const [ahead, aside] = [dx * direction.x + dy * direction.y, Math.abs(dx * direction.y + dy * direction.x)];
    return { node, cost: ahead > (direction.x ? 60 : 8) ? ahead + 2 * aside : Infinity };
  });
  const best = costs.reduce((a, b) => (b.cost < a.cost ? b : a));
  return best.cost < Infinity ? best.node : undefined;
}
