import { flushSync } from 'react-dom';
import type { Target } from '../../../language/graph/edit/editing.ts';
import type { GraphNode } from '../../../language/graph/graph.ts';
import { innermostAt, samePath, type Spot } from '../../../language/graph/places.ts';
import type { Picture } from '../../../server/diagram/protocol.ts';
import type { ToPage } from '../messages.ts';
import { answered } from './host.ts';
import { marksOf } from './marks.ts';
import { graphOf, itemOf, nodeOf, state, update, type Item } from './store.ts';
import { holdStill, show, showFirst } from './viewport.ts';

/** The cursor moves before the picture of what was typed arrives, so it is looked up again then. */
let cursor: { readonly spot: Spot; selected?: string } | undefined;
/** What an edit made, to be selected once it is drawn. */
let made: (Target & { readonly version: number }) | undefined;
/** Another device type is another part of the diagram, which may be out of sight. */
let shownDevice: string | undefined;

export function receive(message: ToPage): void {
  switch (message.type) {
    case 'picture':
      return draw(message.picture);
    case 'overlay':
      update({ overlay: { ...state.overlay, ...message.overlay } });
      if (message.overlay.paused) showPaused();
      return;
    case 'cursor':
      cursor = { spot: message.spot, selected: state.selected };
      return followCursor();
    case 'edited':
      made = message.select && { ...message.select, version: message.version };
      cursor = undefined;
      update({ notice: undefined });
      return selectMade();
    case 'refused':
      return update({ notice: message.message });
    case 'answer':
      return answered(message.id, message.answer);
  }
}

function showPaused(): void {
  const { nodes, links } = graphOf(state);
  const isPaused = ({ id }: Item) => marksOf(state, id)?.isPaused;
  show(nodes.find(isPaused) ?? links.find(isPaused)?.points[0]);
}

function draw(picture: Picture | null): void {
  const before = state.picture?.graph;
  const isSameView = before?.view === picture?.graph.view && before?.nodes.length !== 0;
  if (picture?.syntaxError && isSameView) return update({ stale: picture.syntaxError, tool: undefined });
  const anchor = anchorOf(nodeOf(state.selected));
  flushSync(() => update({ picture, stale: picture?.syntaxError, tool: undefined }));
  if (!picture) return;
  const moved = nodeOf(anchor?.id);
  if (isSameView && anchor && moved) holdStill(anchor, moved);
  followCursor();
  selectMade();
  if (isSameView && shownDevice === picture.device) return;
  shownDevice = picture.device;
  showFirst(picture.graph, nodeOf(state.selected));
  // The benchmark reads this.
  requestAnimationFrame(() => setTimeout(() => performance.mark('drawn')));
}

/** What is kept still: the start of the selection's flow, or in a project the selection itself. */
function anchorOf(selected: GraphNode | undefined): GraphNode | undefined {
  const { view, nodes } = graphOf(state);
  if (view !== 'flow') return view === 'project' ? selected : undefined;
  const flow = selected?.id.split('/')[0];
  return nodes.find(({ role, parent }) => role === 'trigger' && parent === flow);
}

function placed(): Item[] {
  const { view, nodes, links, undrawn = [] } = graphOf(state);
  return [...nodes.filter(({ isImplied }) => !isImplied), ...undrawn, ...(view === 'flow' ? [] : links)];
}

function followCursor(): void {
  // Picking something in the diagram ends the following, until the cursor moves again.
  if (!cursor || state.stale || cursor.selected !== state.selected) return;
  const item = innermostAt(placed(), cursor.spot);
  cursor.selected = item?.id;
  if (item?.id !== state.selected) goTo(item);
}

function selectMade(): void {
  if (!made || (state.picture?.versions[made.file] ?? 0) < made.version) return;
  const { file, path } = made;
  made = undefined;
  goTo(placed().find(({ place }) => place?.file === file && samePath(place.path, path)) ?? itemOf(state.selected));
}

function goTo(item: Item | undefined): void {
  update({ selected: item?.id });
  show(nodeOf(item?.id));
}
