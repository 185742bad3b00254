// What lies between and above the nodes, in the graph's own coordinates.
import { useViewportStore } from '@xyflow/react';
import { memo } from 'react';
import { alongCurve, curveBetween } from '../../../language/graph/curve.ts';
import { drawLink, drawLinkLabel, linePath } from '../../../language/graph/draw/link.ts';
import { boundsOf, overlaps, sizes } from '../../../language/graph/geometry.ts';
import type { Box, GraphLink } from '../../../language/graph/graph.ts';
import * as actions from './actions.ts';
import { classes, Icon, painted } from './controls.tsx';
import { describe, lightOf, marksOf } from './marks.ts';
import { graphOf, nodeOf, state, useStore } from './store.ts';

const looksOf = ({ points, label, style, arrow, place }: GraphLink) =>
  JSON.stringify([points, label, style, arrow, !place]);
const looksSame = (a: { link: GraphLink }, b: { link: GraphLink }) =>
  a.link === b.link || looksOf(a.link) === looksOf(b.link);

const tile = 1200;

/** The part of the graph that is in sight, in whole tiles, so that it seldom changes while panning. */
function useRegion(): Box {
  const key = useViewportStore(({ transform: [x, y, zoom] }) => {
    const corners = [-x, -y, innerWidth - x, innerHeight - y];
    return corners.map((each, index) => (index < 2 ? Math.floor : Math.ceil)(each / zoom / tile)).join();
  });
  const [left = 0, top = 0, right = 0, bottom = 0] = key.split(',').map((each) => Number(each) * tile);
  return { x: left - 100, y: top - 100, width: right - left + 200, height: bottom - top + 200 };
}

export function Links({ inSightOnly }: { inSightOnly: boolean }) {
  const all = useStore(graphOf).links;
  const region = useRegion();
  const links = inSightOnly ? all.filter(({ points }) => overlaps(boundsOf(points), region)) : all;
  return (
    <svg className="layer links" aria-hidden>
      {links.map((link) => (
        <Line key={link.id} link={link} />
      ))}
      {links.map((link) => link.label && <Label key={link.id} link={link} />)}
    </svg>
  );
}

function useLinkClasses({ id, from, to }: GraphLink): string {
  return useStore((now) =>
    classes(
      now.selected === id && 'selected',
      now.selected !== undefined && (now.selected === from || now.selected === to) && 'attached',
      from && lightOf(now, id),
      marksOf(now, id)?.problems && 'has-problem',
      marksOf(now, id)?.isPaused && 'paused',
    ),
  );
}

const Line = memo(function Line({ link }: { link: GraphLink }) {
  const marks = useStore((now) => marksOf(now, link.id));
  const dot = marks?.breakpoints && alongCurve(link.points, 0.12);
  return (
    <g className={useLinkClasses(link)} data-link={link.id}>
      {painted(drawLink(link))}
      {dot && <circle className="breakpoint" cx={dot.x} cy={dot.y} r={6} />}
      {link.place && (
        <path
          className="hit"
          d={linePath(link)}
          onClick={() => actions.select(link.id)}
          onDoubleClick={() => actions.openDrawer('properties')}
        >
          <title>{describe(link, marks)}</title>
        </path>
      )}
    </g>
  );
}, looksSame);

const Label = memo(function Label({ link }: { link: GraphLink }) {
  return <g className={useLinkClasses(link)}>{painted(drawLinkLabel(link)!)}</g>;
}, looksSame);

/** The link that is being drawn. */
export function Draft() {
  const tool = useStore((now) => now.tool);
  const from = tool?.kind === 'link' && nodeOf(tool.from.node);
  if (!from) return null;
  const pointer = tool.pointer && {
    ...from,
    x: tool.pointer.x,
    y: tool.pointer.y - sizes.card.height / 2,
    width: 0,
    height: sizes.card.height / 2,
  };
  const target = nodeOf(tool.aim?.node) ?? pointer;
  if (!target) return null;
  const points = curveBetween(from, target, tool.from.port, tool.aim?.port);
  return (
    <svg className="layer draft" aria-hidden>
      <path d={linePath({ points, curved: true })} />
      <circle cx={points[3]!.x} cy={points[3]!.y} r={4} />
    </svg>
  );
}

/** A button in each gap where a step can go. */
export function Slots() {
  const { slots } = useStore(graphOf);
  const tool = useStore((now) => now.tool);
  const into = useStore(({ palette }) => palette?.into);
  if (tool?.kind === 'link') return null;
  return (tool?.slots ?? slots).map((slot) => {
    const isPicked = into?.list === slot.list && into.index === slot.index;
    return (
      <button
        key={[...slot.list, slot.index].join('/')}
        type="button"
        className={classes(
          'slot nopan',
          (tool || slot.isEmpty) && 'offered',
          (tool?.aim === slot || isPicked) && 'aimed',
        )}
        style={{ translate: `${slot.x}px ${slot.y}px` }}
        tabIndex={-1}
        title={`Add a step ${slot.label}`}
        aria-label={`Add a step ${slot.label}`}
        onClick={() => !state.tool && actions.openPalette(slot)}
      >
        <Icon name="add" />
      </button>
    );
  });
}
