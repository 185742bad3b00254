import {
  Background,
  MiniMap,
  ReactFlow,
  useViewportStore,
  ViewportPortal,
  type ReactFlowInstance,
} from '@xyflow/react';
import type { MouseEvent } from 'react';
import { isContainer } from '../../../language/graph/geometry.ts';
import type { Graph, GraphNode } from '../../../language/graph/graph.ts';
import { savePosition, select, shift } from './actions.ts';
import { classes } from './controls.tsx';
import { aimAt, applyToolAt } from './drag.ts';
import { post } from './host.ts';
import { onCanvasKey } from './keyboard.ts';
import { Draft, Links, Slots } from './layers.tsx';
import { NodeView, type FlowNode } from './node-view.tsx';
import { Overview } from './overview.tsx';
import { SelectionTools } from './selection-tools.tsx';
import { graphOf, remembered, state, update, useStore, type State } from './store.ts';
import { attach, keepMiddle, zoomInAt, zoomRange } from './viewport.ts';

const none: FlowNode[] = [];
const nodeTypes = { item: NodeView };
/** Past this many nodes, only those in sight are in the page. */
const manyNodes = 250;
const grid: [number, number] = [10, 10];

export const showsMinimap = (now: State) => now.minimap ?? graphOf(now).nodes.length > 40;

let drawn = new Map<string, { source: GraphNode; looks: string; flowNode: FlowNode }>();

/** A node that looks as it did keeps its object, so that an edit draws only what it changed. */
const flowNodesOf = remembered(({ nodes }: Graph): FlowNode[] => {
  const before = drawn;
  drawn = new Map();
  return nodes.map((source) => {
    let entry = before.get(source.id);
    if (entry?.source !== source) {
      const node = { ...source, place: undefined, x: 0, y: 0 };
      const looks = JSON.stringify(node);
      const { id, x, y, width, height } = source;
      const old = entry?.looks === looks ? entry.flowNode : undefined;
      const isSame = old?.position.x === x && old.position.y === y;
      const size = { width, height, measured: { width, height }, handles: [] };
      const flowNode = isSame
        ? old
        : {
            id,
            type: 'item',
            position: { x, y },
            ...size,
            data: old?.data ?? { node },
            zIndex: isContainer(node) ? 0 : 2,
          };
      entry = { source, looks, flowNode };
    }
    drawn.set(source.id, entry);
    return entry.flowNode;
  });
});

const clientOf = ({ clientX: x, clientY: y }: MouseEvent) => ({ x, y });
const minimapColour = ({ data: { node } }: FlowNode) =>
  isContainer(node) ? 'var(--map-frame)' : `var(--${node.tone})`;

/** The first picture is asked for once there is a viewport to fit it to. */
function start(instance: ReactFlowInstance<FlowNode>): void {
  attach(instance);
  keepMiddle(() => graphOf(state).view !== 'flow');
  post({ type: 'ready', options: state.options });
}

export function Canvas() {
  const graph = useStore(graphOf);
  const isStale = useStore(({ stale }) => Boolean(stale));
  const hasTool = useStore(({ tool }) => Boolean(tool));
  const hasMinimap = useStore(showsMinimap);
  const isLarge = graph.nodes.length > manyNodes;
  const isFar = useViewportStore(({ transform }) => transform[2] < 0.35) && isLarge;
  return (
    <div
      id="canvas"
      className={classes(isStale && 'stale', hasTool && 'has-tool', isFar && 'far')}
      role="application"
      aria-label={`Diagram of ${graph.title}`}
      aria-describedby="keys"
      tabIndex={0}
      onKeyDown={onCanvasKey}
      onPointerMove={(event) => hasTool && aimAt(clientOf(event))}
      onClickCapture={(event) => {
        if (state.palette) update({ palette: undefined });
        if (!state.tool) return;
        event.stopPropagation();
        applyToolAt(clientOf(event));
      }}
    >
      <ReactFlow<FlowNode>
        nodes={isFar ? none : flowNodesOf(graph)}
        nodeTypes={nodeTypes}
        minZoom={zoomRange.min}
        maxZoom={zoomRange.max}
        panOnScroll
        zoomOnDoubleClick={false}
        nodesDraggable={graph.view === 'enactor' && !isStale}
        snapToGrid
        snapGrid={grid}
        nodesConnectable={false}
        nodesFocusable={false}
        elementsSelectable={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        selectionKeyCode={null}
        panActivationKeyCode={null}
        multiSelectionKeyCode={null}
        onlyRenderVisibleElements={isLarge}
        attributionPosition="bottom-left"
        onInit={start}
        onPaneClick={(event) => (isFar ? zoomInAt(clientOf(event)) : select(undefined))}
        onNodeDrag={(_, { id, position }) => shift(id, position)}
        onNodeDragStop={(_, { id }) => savePosition(id)}
      >
        {!isFar && <Background gap={20} size={1.2} color="var(--dots)" />}
        <ViewportPortal>
          {isFar ? <Overview /> : <Links inSightOnly={isLarge} />}
          {!isFar && <Slots />}
          <Draft />
        </ViewportPortal>
        {hasMinimap && !isFar && (
          <MiniMap<FlowNode>
            pannable
            zoomable
            nodeColor={minimapColour}
            nodeBorderRadius={8}
            style={{ width: 140, height: 100 }}
          />
        )}
      </ReactFlow>
      <SelectionTools />
    </div>
  );
}
