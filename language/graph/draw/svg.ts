import { boundsOf, isContainer } from '../geometry.ts';
import type { Graph, GraphNode } from '../graph.ts';
import { drawLink, drawLinkLabel } from './link.ts';
import { element, toXml } from './markup.ts';
import { describeNode, drawNode } from './node.ts';
import { styleSheet, type Palette } from './style.ts';

const margin = 28;

/** A graph as an SVG file that needs nothing else. */
export function toSvg(graph: Graph, palette: Palette): string {
  const bounds = boundsOf([...graph.nodes, ...graph.links.flatMap((link) => link.points)]);
  const [x, y] = [bounds.x - margin, bounds.y - margin];
  const [width, height] = [Math.ceil(bounds.width) + 2 * margin, Math.ceil(bounds.height) + 2 * margin];
  const placed = (node: GraphNode) =>
    element(
      'g',
      { transform: `translate(${node.x} ${node.y})` },
      element('title', {}, describeNode(node)),
      drawNode(node),
    );
  const svg = element(
    'svg',
    { xmlns: 'http://www.w3.org/2000/svg', width, height, viewBox: `${x} ${y} ${width} ${height}`, role: 'img' },
    element('title', {}, graph.title),
    element('desc', {}, 'Drawn by Millrace. Icons: Codicons by Microsoft, CC BY 4.0.'),
    element('style', {}, styleSheet(palette)),
    element('rect', { x, y, width, height, fill: palette.canvas }),
    graph.nodes.filter(isContainer).map(placed),
    graph.links.map(drawLink),
    graph.nodes.filter((node) => !isContainer(node)).map(placed),
    graph.links.map(drawLinkLabel),
  );
  return `${toXml(svg)}\n`;
}
