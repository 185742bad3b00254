import type { NodeContent } from '../../../language/graph/graph.ts';
import { openDrawer, selectAndShow } from './actions.ts';
import { Icon, Tile } from './controls.tsx';
import { marksOf } from './marks.ts';
import { graphOf, nodeOf, useStore } from './store.ts';

/** Everything in the diagram as a list: a flow in its order, and the other views by kind. */
export function Outline() {
  const { view, nodes, undrawn = [] } = useStore(graphOf);
  const all = [...undrawn, ...nodes].filter(({ role }) => role !== 'decoration');
  return [...Map.groupBy(all, ({ kind }) => (view === 'flow' ? '' : kind))].map(([kind, members]) => (
    <div key={kind} role="group" aria-label={kind || 'Flows'}>
      {kind && (
        <h3>
          {kind} ({members.length})
        </h3>
      )}
      {members.map((node) => (
        <Row key={node.id} node={node} />
      ))}
    </div>
  ));
}

const depthOf = (node?: NodeContent): number => (node?.parent ? 1 + depthOf(nodeOf(node.parent)) : 0);

function Row({ node }: { node: NodeContent }) {
  const isSelected = useStore(({ selected }) => selected === node.id);
  const severity = useStore((now) => marksOf(now, node.id)?.problems?.[0]?.severity);
  function pick(): void {
    selectAndShow(node.id);
    if (!nodeOf(node.id)) openDrawer('properties');
  }
  return (
    <button
      type="button"
      className="row"
      aria-current={isSelected}
      style={{ paddingLeft: 6 + 14 * depthOf(node) }}
      onClick={pick}
    >
      <Tile {...node} />
      {node.title}
      <span className="quiet">{node.detail}</span>
      {severity && (
        <span className={`as-${severity}`} role="img" aria-label={severity}>
          <Icon name={severity} />
        </span>
      )}
    </button>
  );
}
