import type { Node, NodeProps } from '@xyflow/react';
import { memo, useMemo, type PointerEvent } from 'react';
import { drawNode } from '../../../language/graph/draw/node.ts';
import type { End } from '../../../language/graph/edit/editing.ts';
import { headOf, isContainer, laneHeadOf, portPoint } from '../../../language/graph/geometry.ts';
import type { GraphNode } from '../../../language/graph/graph.ts';
import * as actions from './actions.ts';
import { classes, Icon, IconButton, painted } from './controls.tsx';
import { aimAt, applyToolAt, onDrag } from './drag.ts';
import { describe, lightOf, marksOf, type Marks } from './marks.ts';
import { graphOf, nodeOf, state, useStore } from './store.ts';

/** Its node has no place, since places move with every key that is typed. Whatever needs one looks it up. */
export type FlowNode = Node<{ node: GraphNode }>;

export const NodeView = memo(function NodeView({ id, data: { node } }: NodeProps<FlowNode>) {
  const isSelected = useStore(({ selected }) => selected === id);
  const isAimedAt = useStore(({ tool }) => tool?.kind === 'link' && tool.aim?.node === id);
  const light = useStore((now) => lightOf(now, id));
  const marks = useStore((now) => marksOf(now, id));
  const drawing = useMemo(() => painted(drawNode(node)), [node]);
  const label = describe(node, marks);
  const trouble = marks?.inRun === 'failed' || marks?.failures ? 'failed' : worstOf(marks);
  const grip =
    node.shape === 'lane'
      ? laneHeadOf(node, node.width).height
      : node.shape === 'frame'
        ? headOf(node).height
        : node.height;
  return (
    <div
      className={classes(
        'item',
        `is-${node.shape}`,
        isSelected && 'selected',
        isAimedAt && 'aimed',
        light,
        trouble && `has-${trouble}`,
        marks?.isPaused && 'paused',
      )}
      data-node={id}
    >
      <svg width={node.width} height={node.height} aria-hidden>
        {drawing}
      </svg>
      {node.shape !== 'boundary' && (
        <div
          className={classes('grip', node.role === 'step' && 'nopan')}
          style={{ height: grip }}
          role="button"
          aria-label={label}
          aria-pressed={isSelected}
          title={label}
          onClick={() => !state.tool && actions.select(id)}
          onDoubleClick={() => actions.openDrawer('properties')}
          onPointerDown={(event) => node.role === 'step' && dragStep(event, id)}
        />
      )}
      {node.collapsed !== undefined && (
        <IconButton
          className="fold nopan"
          icon={node.collapsed ? 'chevron-right' : 'chevron-down'}
          label={`${node.collapsed ? 'Expand' : 'Collapse'} ${node.title}`}
          tabIndex={-1}
          onClick={() => actions.toggleCollapsed(node)}
        />
      )}
      {marks && <Badges marks={marks} />}
      {!isContainer(node) && graphOf(state).view !== 'flow' && <Outlets node={node} />}
    </div>
  );
});

function worstOf(marks: Marks | undefined): string | undefined {
  return marks?.problems && (marks.problems.some(({ severity }) => severity === 'error') ? 'error' : 'warning');
}

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

function Badges({ marks }: { marks: Marks }) {
  const { breakpoints, isPaused, count, failures, depth, problems } = marks;
  const worst = worstOf(marks);
  return (
    <>
      {(breakpoints || isPaused) && (
        <span className={classes('stop', breakpoints && 'breakpoint')}>
          {isPaused && <Icon name="debug-stackframe" />}
        </span>
      )}
      <span className="badges" aria-hidden>
        {count !== undefined && <span className="badge count">{compact.format(count)}</span>}
        {Boolean(failures) && <span className="badge failures">{compact.format(failures!)} failed</span>}
        {depth !== undefined && <span className="badge depth">{compact.format(depth)} waiting</span>}
        {problems && (
          <span className={`badge as-${worst}`}>
            <Icon name={worst === 'error' ? 'error' : 'warning'} />
            {problems.length}
          </span>
        )}
      </span>
    </>
  );
}

/** Where a link can be drawn from. */
function Outlets({ node }: { node: GraphNode }) {
  const ports = node.role === 'application' ? (node.outputs ?? []) : [undefined];
  return ports.map((port) => (
    <span
      key={port ?? ''}
      className="outlet nopan nodrag"
      data-port={port}
      title={`Link from ${port ?? node.title}`}
      style={{ top: portPoint({ ...node, y: 0 }, 'outputs', port).y }}
      {...linkHandle({ node: node.id, port })}
    />
  ));
}

/** Drag it to a target, or click it and then the target. */
export function linkHandle(from: End) {
  return {
    onClick: () => void actions.startLinking(from),
    onPointerDown(event: PointerEvent) {
      let started = Promise.resolve();
      onDrag(event, {
        start: () => (started = actions.startLinking(from)),
        move: aimAt,
        drop: (client) => void started.then(() => applyToolAt(client)),
      });
    },
  };
}

function dragStep(event: PointerEvent, id: string): void {
  const node = nodeOf(id)!;
  onDrag(event, { label: node.title, start: () => actions.startMoving(node), move: aimAt, drop: applyToolAt });
}
