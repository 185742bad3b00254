import type { ElkNode } from 'elkjs/lib/elk-api.js';
import { LRUCache } from 'lru-cache';
import { labelWidth } from './draw/link.ts';
import type { Box, Point } from './graph.ts';

export interface Unplaced {
  readonly nodes: readonly ({ readonly id: string } & Pick<Box, 'width' | 'height'>)[];
  readonly links: readonly { readonly from: string; readonly to: string; readonly label?: string }[];
  readonly direction: 'RIGHT' | 'DOWN';
  /** The room between one rank of nodes and the next. */
  readonly rankGap: number;
}

/** In the order of what was given. */
export interface Placed {
  readonly nodes: readonly Point[];
  readonly links: readonly { readonly points: readonly Point[]; readonly label?: Point }[];
}

/** Most edits change no node or link, and get the layout that was there. */
const recent = new LRUCache<string, Promise<Placed>>({ max: 8 });

/** Lays out any graph in ranks, with few crossings. */
export function autoLayout({ nodes, links, direction, rankGap }: Unplaced): Promise<Placed> {
  // Ranks, not names, so that renaming a thing moves nothing.
  const ranks = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const sources = new Set(links.map(({ from }) => from));
  const graph: ElkNode = {
    id: 'root',
    layoutOptions: {
      'elk.algorithm': 'layered',
      'elk.direction': direction,
      'elk.padding': '[top=0,left=0,bottom=0,right=0]',
      'elk.spacing.nodeNode': '28',
      'elk.spacing.edgeNode': '18',
      'elk.spacing.edgeEdge': '14',
      'elk.spacing.componentComponent': '40',
      'elk.layered.spacing.nodeNodeBetweenLayers': String(rankGap),
      'elk.layered.spacing.edgeNodeBetweenLayers': '18',
      'elk.aspectRatio': '1',
      'elk.layered.cycleBreaking.strategy': 'DEPTH_FIRST',
      'elk.layered.nodePlacement.bk.fixedAlignment': 'BALANCED',
    },
    children: nodes.map(({ id, width, height }) => ({
      id: ranks.get(id)!,
      width,
      height,
      // The links that leave a node share a port, and so a trunk.
      ports: sources.has(id) ? [{ id: `${ranks.get(id)}out` }] : [],
    })),
    edges: links.map(({ from, to, label }, index) => ({
      id: `e${index}`,
      sources: [`${ranks.get(from)}out`],
      targets: [ranks.get(to)!],
      labels: label
        ? [{ text: 'label', width: labelWidth(label), height: 16, layoutOptions: { 'elk.edgeLabels.inline': 'true' } }]
        : [],
    })),
  };
  const key = JSON.stringify(graph);
  const placed = recent.get(key) ?? layOut(graph);
  recent.set(key, placed);
  return placed;
}

async function layOut(graph: ElkNode): Promise<Placed> {
  const { default: Elk } = await import('elkjs/lib/elk.bundled.js');
  const { children = [], edges = [] } = await new Elk().layout(graph);
  const whole = ({ x = 0, y = 0 }: Partial<Point>) => ({ x: Math.round(x), y: Math.round(y) });
  return {
    nodes: children.map(whole),
    links: edges.map(({ sections = [], labels: [label] = [] }) => ({
      points: sections.flatMap((part) => [part.startPoint, ...(part.bendPoints ?? []), part.endPoint]).map(whole),
      label: label && whole({ x: label.x! + label.width! / 2, y: label.y! + label.height! / 2 }),
    })),
  };
}
