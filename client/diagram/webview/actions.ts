// What the user can do, whether by pointer, toolbar or keyboard.
import { curveBetween } from '../../../language/graph/curve.ts';
import type { Action, End, PaletteItem } from '../../../language/graph/edit/editing.ts';
import type { GraphNode, Place, Point, Slot } from '../../../language/graph/graph.ts';
import { samePath, startsWith } from '../../../language/graph/places.ts';
import type { Options } from '../messages.ts';
import { ask, post, saveOptions } from './host.ts';
import { marksOf } from './marks.ts';
import { graphOf, itemOf, nodeOf, state, update, type Item, type State } from './store.ts';
import { canvas, centre, show } from './viewport.ts';

export function edit(action: Action): void {
  if (state.picture) post({ type: 'edit', action, versions: state.picture.versions });
}

export function setOptions(change: Options): void {
  const options = { ...state.options, ...change };
  update({ options });
  saveOptions(options);
  post({ type: 'options', options });
}

const spotOf = ({ file, at }: Place) => ({ file, ...at });

/** Selects here and in the text. A decoration stands for the node that it belongs to. */
export function select(id: string | undefined): void {
  const node = nodeOf(id);
  const item = itemOf(node?.role === 'decoration' ? node.parent : id);
  update({ selected: item?.id });
  if (item?.place && !state.stale) post({ type: 'reveal', spot: spotOf(item.place) });
}

export function selectAndShow(id: string | undefined): void {
  select(id);
  show(nodeOf(id));
}

export function openText({ place }: Item): void {
  if (place) post({ type: 'reveal', spot: spotOf(place), open: true });
}

export function openDrawer(drawer: State['drawer'], mapping?: State['mapping']): void {
  update({ drawer, mapping });
  // The canvas has just become smaller.
  requestAnimationFrame(() => requestAnimationFrame(() => show(nodeOf(state.selected))));
  if (!drawer) canvas().focus();
}

export function toggleCollapsed({ id, collapsed }: GraphNode): void {
  if (collapsed === undefined) return;
  const others = (state.options.collapsed ?? []).filter((each) => each !== id);
  setOptions({ collapsed: collapsed ? others : [...others, id] });
}

export function canBreak(item: Item): boolean {
  const role = 'role' in item ? item.role : 'link';
  const stopsAt = {
    flow: ['flow', 'step', 'handler', 'response'],
    enactor: ['connector', 'link'],
    project: [] as string[],
  };
  return stopsAt[graphOf(state).view].includes(role) && Boolean(item.place && !item.place.isUnwritten);
}

export function toggleBreakpoint(item: Item): void {
  if (!item.place || !canBreak(item)) return;
  post({ type: 'breakpoint', spot: spotOf(item.place), remove: marksOf(state, item.id)?.breakpoints ?? [] });
}

export const canRemove = (item: Item) =>
  Boolean(item.place && !item.place.isUnwritten && !('isImplied' in item && item.isImplied));

export function remove(item: Item): void {
  if (!item.place || !canRemove(item)) return;
  edit({ kind: 'remove', file: item.place.file, path: item.place.path });
  // Its id may pass to the next of its kind, which a second press must not take away unseen.
  update({ selected: undefined });
  canvas().focus();
}

/** Swaps an item of a list with its neighbour. */
export function reorder({ place }: GraphNode, by: -1 | 1): void {
  const index = place?.path.at(-1);
  if (!place || typeof index !== 'number' || index + by < 0) return;
  const list = place.path.slice(0, -1);
  if (!graphOf(state).nodes.some((node) => node.place && samePath(node.place.path, [...list, index + by]))) return;
  edit({ kind: 'move', file: place.file, path: place.path, list, index: by < 0 ? index - 1 : index + 2 });
}

/** Lights the gaps that a step can move to. */
export function startMoving({ place, role }: GraphNode): void {
  if (!place || role !== 'step') return;
  const { file, path } = place;
  const [own, at] = [path.slice(0, -1), Number(path.at(-1))];
  const isWhereItIs = ({ list, index }: Slot) => samePath(list, own) && (index === at || index === at + 1);
  const slots = graphOf(state).slots.filter((slot) => !startsWith(slot.list, path) && !isWhereItIs(slot));
  update({ tool: { kind: 'place', slots, put: ({ list, index }) => edit({ kind: 'move', file, path, list, index }) } });
}

/** Opens the palette, for the gap after the selected step if there is one. */
export function openPalette(slot?: Slot): void {
  const { role, place } = nodeOf(state.selected) ?? {};
  const next = role === 'step' && place ? [...place.path.slice(0, -1), Number(place.path.at(-1)) + 1] : [];
  const into = slot ?? graphOf(state).slots.find(({ list, index }) => samePath([...list, index], next));
  // It stays clear of the gap that it is to fill.
  const onRight = into && into.x < centre().x;
  update({ palette: { onRight, into: into && { ...into, file: state.picture!.file } }, tool: undefined });
}

export function startPlacing({ name: item }: PaletteItem): void {
  const { file, graph } = state.picture!;
  const put = ({ list, index }: Slot) => addAndOpen({ kind: 'insert', file, path: list, index, item });
  update({ tool: { kind: 'place', slots: graph.slots, put } });
}

export function add(item: PaletteItem, at: Point = centre()): void {
  const into = state.palette?.into;
  update({ palette: undefined });
  canvas().focus();
  if (!item.inList) addAndOpen({ kind: 'create', item: item.name, at });
  else if (into) addAndOpen({ kind: 'insert', file: into.file, path: into.list, index: into.index, item: item.name });
  else startPlacing(item);
}

function addAndOpen(action: Action): void {
  edit(action);
  update({ drawer: 'properties', mapping: undefined, palette: undefined });
}

export function canLink({ role, outputs, place }: GraphNode): boolean {
  const { view } = graphOf(state);
  if (view === 'flow') return (role === 'step' || role === 'handler') && Boolean(place);
  return role !== 'application' || Boolean(outputs?.length);
}

export async function startLinking(from: End): Promise<void> {
  const targets = (await ask('linkTargets', { from })) ?? [];
  if (targets.length === 0) update({ notice: 'Nothing here can be linked to from there.' });
  else update({ tool: { kind: 'link', from, targets }, notice: undefined });
}

export function finishLinking(to: End | undefined): void {
  const { tool } = state;
  update({ tool: undefined });
  if (tool?.kind === 'link' && to) edit({ kind: 'link', from: tool.from, to });
}

export function finishPlacing(slot: Slot | undefined): void {
  const { tool } = state;
  update({ tool: undefined });
  if (tool?.kind === 'place' && slot) tool.put(slot);
}

/** Moves an Enactor node and the ends of its links on the screen only. */
export function shift(id: string, to: Point): void {
  const { picture } = state;
  const node = nodeOf(id);
  if (!picture || !node) return;
  const moved = { ...node, ...to };
  const end = (name?: string) => (name === id ? moved : nodeOf(name)!);
  const nodes = picture.graph.nodes.map((each) => (each === node ? moved : each));
  const links = picture.graph.links.map((link) =>
    link.from === id || link.to === id
      ? { ...link, label: undefined, points: curveBetween(end(link.from), end(link.to), link.fromPort, link.toPort) }
      : link,
  );
  update({ picture: { ...picture, graph: { ...picture.graph, nodes, links } } });
}

export function savePosition(id: string): void {
  const { place, x = 0, y = 0 } = nodeOf(id) ?? {};
  if (place) edit({ kind: 'position', file: place.file, path: place.path, to: { x: Math.round(x), y: Math.round(y) } });
}
