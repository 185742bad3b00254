import { describeNode } from '../../../language/graph/draw/node.ts';
import { counted } from '../../../language/wording.ts';
import type { Graph, GraphNode } from '../../../language/graph/graph.ts';
import { innermostAt, type Spot } from '../../../language/graph/places.ts';
import type { Overlay, Problem } from '../messages.ts';
import { graphOf, itemOf, remembered, type Item, type State } from './store.ts';

/** What the overlay says of one node or link. */
export interface Marks {
  problems?: Problem[];
  breakpoints?: Spot[];
  isPaused?: boolean;
  count?: number;
  failures?: number;
  depth?: number;
  inRun?: 'passed' | 'failed';
}

/** Whether a name is one of those that a name with variables, such as `Device(#{id})`, stands for. */
function isFilledIn(template: string, name: string): boolean {
  const [start, end] = [template.slice(0, template.indexOf('#{')), template.slice(template.lastIndexOf('}') + 1)];
  return start + end !== '' && name.startsWith(start) && name.endsWith(end);
}

const allMarks = remembered((graph: Graph, { problems, breakpoints, paused, activity, run }: Overlay) => {
  const all = new Map<string, Marks>();
  const of = (item: Item | undefined): Marks => (item ? (all.get(item.id) ?? all.set(item.id, {}).get(item.id)!) : {});
  const declared = graph.nodes.filter(({ isImplied }) => !isImplied);
  const everything = graph.view === 'enactor' ? [...declared, ...graph.links, ...(graph.undrawn ?? [])] : declared;
  const at = (spot: Spot) => of(innermostAt<Item>(everything, spot));

  for (const problem of problems) (at(problem).problems ??= []).push(problem);
  for (const spot of breakpoints) (at({ ...spot, column: 0 }).breakpoints ??= []).push(spot);
  if (paused) at(paused).isPaused = true;
  for (const step of run?.steps ?? [])
    at(step).inRun = step.failed || at(step).inRun === 'failed' ? 'failed' : 'passed';
  if (!activity) return all;

  // A count belongs to the node that starts on its line, and never to one around it.
  const byLine = new Map(declared.toReversed().map((node) => [`${node.place?.at.line} ${node.place?.file}`, node]));
  for (const { file, line, count, failures } of activity.steps)
    Object.assign(of(byLine.get(`${line} ${file}`)), { count, failures });
  const queues = Map.groupBy(activity.queues, ({ name }) => name);
  for (const node of graph.nodes) {
    const { name = '', connector } = node.queue ?? {};
    const named = name.includes('#{')
      ? activity.queues.filter((queue) => isFilledIn(name, queue.name))
      : queues.get(name);
    const own = named?.filter((queue) => queue.connector === (connector ?? queue.connector));
    if (own?.length) of(node).depth = own.reduce((sum, { depth }) => sum + depth, 0);
  }
  return all;
});

export const marksOf = (state: State, id: string) => allMarks(graphOf(state), state.overlay).get(id);

const matchesIn = remembered(({ nodes }: Graph, search: string) => {
  const wanted = search.trim().toLowerCase();
  const matches = (node: GraphNode) => describeNode(node).toLowerCase().includes(wanted);
  return wanted ? nodes.filter(matches) : [];
});

export const matchesOf = (state: State) => matchesIn(graphOf(state), state.search ?? '');

const spotlight = remembered((graph: Graph, tool: State['tool'], matches: GraphNode[], overlay: Overlay) => {
  if (tool?.kind === 'link') return new Set([tool.from, ...tool.targets].map(({ node }) => node));
  if (matches.length > 0) return new Set(matches.map(({ id }) => id));
  if (graph.lit) return new Set(graph.lit);
  const marks = allMarks(graph, overlay);
  // The runner names no trigger, params or condition, but a run passes them with their flow or step.
  const isPassed = ({ id, role, shape, parent = '' }: GraphNode) => {
    const goesWithParent = role === 'trigger' || (role === 'section' && shape === 'card') || id === `${parent} when`;
    return marks.get(goesWithParent ? parent : id)?.inRun;
  };
  const passed = overlay.run ? graph.nodes.filter(isPassed) : [];
  return passed.length > 0 ? new Set(passed.map(({ id }) => id)) : undefined;
});

/** While something is picked out (legal targets, matches, a route or a run), all else is dimmed. */
export function lightOf(state: State, id: string): 'lit' | 'dim' | undefined {
  const lit = spotlight(graphOf(state), state.tool, matchesOf(state), state.overlay);
  return lit && (lit.has(id) ? 'lit' : 'dim');
}

/** For tooltips and screen readers. */
export function describe(item: Item, marks: Marks = {}): string {
  const titleOf = (id?: string) => (itemOf(id) as GraphNode | undefined)?.title;
  const own = 'points' in item ? `Link from ${titleOf(item.from)} to ${titleOf(item.to)}` : describeNode(item);
  const states = [
    'collapsed' in item && item.collapsed && 'collapsed',
    marks.breakpoints && 'has a breakpoint',
    marks.isPaused && 'paused here',
    marks.count !== undefined && counted(marks.count, 'role' in item && item.role === 'connector' ? 'message' : 'run'),
    marks.failures && counted(marks.failures, 'failure'),
    marks.depth !== undefined && `${counted(marks.depth, 'message')} waiting`,
    marks.inRun && `${marks.inRun} in the picked run`,
  ];
  const problems = (marks.problems ?? []).map(({ severity, message }) => `${severity}: ${message}`);
  return [[own, ...states].filter(Boolean).join(', '), ...problems].join('\n');
}
