import type { Project } from '../project/project.ts';
import { autoLayout } from './auto-layout.ts';
import { oneLine } from './draw/text.ts';
import { sizeOf } from './geometry.ts';
import type { Graph } from './graph.ts';
import { Survey } from './project-survey.ts';

const nodeWidth = 204;
/** A few flows fit beside the text top down; many make a list, read from left to right. */
const mostFlowsTopDown = 4;

/** Which flows, queues, topics and outside systems connect to which. */
export async function projectView(project: Project, collapsed: readonly string[] = []): Promise<Graph> {
  const survey = new Survey(project);
  fold(survey, collapsed);
  const { nodes, relations } = survey;
  const sized = [...nodes.values()].map((node) => ({ ...node, ...sizeOf(node, nodeWidth) }));
  const links = [...relations];
  const direction = project.flows.size > mostFlowsTopDown ? 'RIGHT' : 'DOWN';
  const placed = await autoLayout({ nodes: sized, links: links.map(([, link]) => link), direction, rankGap: 30 });
  return {
    view: 'project',
    title: oneLine(project.settings?.name ?? 'Project'),
    nodes: sized.map((node, index) => ({ ...node, ...placed.nodes[index]! })),
    links: links.map(([id, { label: text, ...link }], index) => {
      const { points, label } = placed.links[index]!;
      return { ...link, id, points, arrow: true, label: text && label ? { ...label, text } : undefined };
    }),
    slots: [],
  };
}

/** A flow can put away the queues and systems that it alone uses. */
function fold({ nodes, relations }: Survey, collapsed: readonly string[]): void {
  const uses = Map.groupBy(
    [...relations.values()].flatMap(({ from, to }) => [from, to]),
    (id) => id,
  );
  const leaves = [...relations].filter(([, { to }]) => uses.get(to)?.length === 1 && nodes.get(to)?.role !== 'flow');
  for (const [id, own] of Map.groupBy(leaves, ([, { from }]) => from)) {
    if (own.length < 2) continue;
    const isCollapsed = collapsed.includes(id);
    nodes.set(id, { ...nodes.get(id)!, collapsed: isCollapsed, chips: isCollapsed ? [`${own.length} hidden`] : [] });
    for (const [relation, { to }] of isCollapsed ? own : []) {
      relations.delete(relation);
      nodes.delete(to);
    }
  }
}
