import { linePath } from '../../../language/graph/draw/link.ts';
import { isContainer } from '../../../language/graph/geometry.ts';
import type { GraphNode } from '../../../language/graph/graph.ts';
import { lightOf, marksOf } from './marks.ts';
import { graphOf, useStore } from './store.ts';

const outlineOf = ({ x, y, width, height }: GraphNode) => `M${x} ${y}h${width}v${height}h${-width}z`;

/** A large diagram from afar, where no label could be read: one path for each colour, which pans like a picture. */
export function Overview() {
  const now = useStore((whole) => whole);
  const { nodes, links } = graphOf(now);
  function colourOf(node: GraphNode): string {
    const { problems, failures } = marksOf(now, node.id) ?? {};
    if (isContainer(node) || lightOf(now, node.id) === 'dim') return 'map-frame';
    if (node.id === now.selected) return 'text';
    return failures || problems?.some(({ severity }) => severity === 'error') ? 'error' : node.tone;
  }
  return (
    <svg className="layer overview" aria-hidden>
      <path className="line" d={links.map(linePath).join('')} />
      {[...Map.groupBy(nodes, colourOf)].map(([colour, alike]) => (
        <path key={colour} style={{ fill: `var(--${colour})` }} d={alike.map(outlineOf).join('')} />
      ))}
    </svg>
  );
}
