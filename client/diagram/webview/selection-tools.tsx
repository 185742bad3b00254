import { useViewport } from '@xyflow/react';
import { isContainer } from '../../../language/graph/geometry.ts';
import type { Point } from '../../../language/graph/graph.ts';
import * as actions from './actions.ts';
import { IconButton } from './controls.tsx';
import { post } from './host.ts';
import { linkHandle } from './node-view.tsx';
import { graphOf, nodeOf, selectedItem, state, useStore, type Item } from './store.ts';
import { canvas } from './viewport.ts';

/** Buttons on the top right corner of what is selected. They keep their size at any zoom. */
export function SelectionTools() {
  const item = useStore((now) => (now.tool || now.stale || now.palette ? undefined : selectedItem(now)));
  const corner = item && cornerOf(item);
  return item && corner ? <Tools item={item} corner={corner} /> : null;
}

function cornerOf(item: Item): Point | undefined {
  if ('points' in item) {
    const [a, b] = item.points.slice(Math.floor(item.points.length / 2) - 1) as [Point, Point];
    return { x: (a.x + b.x) / 2 + 40, y: (a.y + b.y) / 2 - 10 };
  }
  const node = nodeOf(item.id);
  return node && { x: node.x + node.width, y: node.y + (isContainer(node) ? 4 : 0) };
}

function Tools({ item, corner }: { item: Item; corner: Point }) {
  const { x, y, zoom } = useViewport();
  const node = nodeOf(item.id);
  const { view } = graphOf(state);
  // It keeps clear of the line that comes in at the middle.
  const room = ((node?.width ?? 200) / 2) * zoom - 18;
  const left = x + corner.x * zoom;
  const opens = node?.opens;
  return (
    <div
      className="selection-tools"
      role="toolbar"
      aria-label="Selection"
      style={{
        left,
        top: y + corner.y * zoom,
        translate: `max(-100%, min(${-room}px, ${canvas().clientWidth - left - 4}px - 100%)) calc(-100% - 4px)`,
      }}
    >
      <IconButton
        icon="edit"
        label="Edit properties"
        shortcut="Enter"
        onClick={() => actions.openDrawer('properties')}
      />
      {node && view === 'flow' && actions.canLink(node) && (
        <IconButton icon="link" label="Link to a step or flow" shortcut="L" {...linkHandle({ node: node.id })} />
      )}
      {opens && <IconButton icon="arrow-right" label={`Open the flow ${opens}`} onClick={() => openFlow(opens)} />}
      {node?.outputs?.length === 1 && (
        <IconButton
          icon="milestone"
          label="Trace route"
          onClick={() => actions.setOptions({ trace: { node: node.id, port: node.outputs?.[0] } })}
        />
      )}
      {actions.canBreak(item) && (
        <IconButton
          icon="circle-filled"
          className="red"
          label="Toggle breakpoint"
          shortcut="B"
          onClick={() => actions.toggleBreakpoint(item)}
        />
      )}
      {actions.canRemove(item) && (
        <IconButton icon="trash" label="Delete" shortcut="Delete" onClick={() => actions.remove(item)} />
      )}
    </div>
  );
}

function openFlow(name: string): void {
  if (nodeOf(name)) return actions.selectAndShow(name);
  const { place } = selectedItem(state) ?? {};
  if (graphOf(state).view === 'project' && place?.file === state.picture?.file) actions.setOptions({ view: 'flow' });
  post({ type: 'openFlow', name });
}
