import { fieldOf, type Item } from '../../enactor/diagram.ts';
import type { Estate } from '../../enactor/estate.ts';
import { devicesOf } from '../../enactor/hosts.ts';
import { isOutgoing, isServiceProvider, type Link } from '../../enactor/links.ts';
import { positionOf } from '../../enactor/read.ts';
import { traceRoute } from '../../enactor/route.ts';
import { autoLayout } from '../auto-layout.ts';
import { alongCurve, curveBetween } from '../curve.ts';
import { labelWidth } from '../draw/link.ts';
import { oneLine } from '../draw/text.ts';
import { counted } from '../../wording.ts';
import type { ViewOptions } from '../edit/editing.ts';
import { boundsOf, overlaps, sizeOf } from '../geometry.ts';
import type { Box, Graph, GraphLink, GraphNode, NodeContent, Place, Point } from '../graph.ts';
import { contentOf, itemPlaces, nodeIdOf } from './nodes.ts';

export const nodeWidth = 196;

type Whole = Link & { readonly from: Item; readonly to: Item };

/** Applications, queues, connectors and services at their saved positions, with the connections between them. */
export async function enactorView(estate: Estate, { device, trace, collapsed = [] }: ViewOptions = {}): Promise<Graph> {
  const placeOf = itemPlaces(estate);
  const whole = estate.links.filter((link): link is Whole => Boolean(link.from && link.to));
  const ends = new Set(whole.flatMap(({ from, to }) => [from, to]));
  const standsAsService = (item: Item) => isServiceProvider(item) && (ends.has(item) || positionOf(item));
  const drawn = estate.items.filter(
    (item) => item.kind !== 'group' && (item.kind !== 'provider' || standsAsService(item)),
  );
  const contents = (items: readonly Item[]) =>
    items.map((item) => ({ ...contentOf(item, estate), place: placeOf(item) }));
  const sized = contents(drawn)
    .map((node) => folded(node, collapsed))
    .map((node) => ({ ...node, ...sizeOf(node, nodeWidth) }));
  const positions = await positionsOf(estate, sized, whole);
  const nodes = new Map(drawn.map((item, index) => [item, { ...sized[index]!, ...positions[index]! }]));

  // A connection that an extension overrides is on no device.
  const links = whole.filter(({ devices, kind }) =>
    device === undefined ? devices.length > 0 || kind : devices.includes(device),
  );
  const linked = new Set(links.flatMap(({ from, to }) => [from, to]));
  const isProcess = ({ kind }: Item) => kind === 'application' || kind === 'connector';
  const isShown = (item: Item) =>
    device === undefined || linked.has(item) || (isProcess(item) && devicesOf(item, estate).includes(device));

  const ids = linkIds(whole);
  const source = drawn.find((item) => nodeIdOf(item) === trace?.node);
  const routes = source && traceRoute(estate, source, trace?.port ?? '');
  const broken = estate.links.filter((link) => !ids.has(link) && !link.inbound).map(({ item }) => item);
  return {
    view: 'enactor',
    title: 'Process connections',
    nodes: drawn.filter(isShown).map((item) => nodes.get(item)!),
    links: links.map((link) => ({
      ...lineOf(link, nodes.get(link.from)!, nodes.get(link.to)!, placeOf),
      id: ids.get(link)!,
    })),
    slots: [],
    undrawn: contents([...estate.items.filter((item) => !nodes.has(item)), ...broken]),
    devices: estate.devices.length > 1 ? estate.devices : [],
    lit: routes && [
      nodeIdOf(source),
      ...routes.flatMap(({ hops }) => hops.flatMap(({ link, to }) => [ids.get(link)!, nodeIdOf(to)])),
    ],
  };
}

/** An application's ports can be put away. */
function folded(node: NodeContent, collapsed: readonly string[]): NodeContent {
  const { inputs = [], outputs = [], ...rest } = node;
  const ports = inputs.length + outputs.length;
  if (ports < 2) return node;
  return collapsed.includes(node.id)
    ? { ...rest, collapsed: true, chips: [counted(ports, 'port')] }
    : { ...node, collapsed: false };
}

function linkIds(links: readonly Whole[]): Map<Link, string> {
  const groups = Map.groupBy(links, ({ from, to }) => `${nodeIdOf(from)} → ${nodeIdOf(to)}`);
  return new Map(
    [...groups].flatMap(([id, twins]) => twins.map((link, rank) => [link, rank ? `${id} #${rank}` : id] as const)),
  );
}

function lineOf(link: Whole, from: GraphNode, to: GraphNode, placeOf: (item: Item) => Place): Omit<GraphLink, 'id'> {
  const [fromPort, toPort] = isOutgoing(link) ? [link.port, undefined] : [undefined, link.port];
  const points = curveBetween(from, to, fromPort, toPort);
  const text = link.inbound ? '' : oneLine(fieldOf(link.item, 'providerId')?.value ?? '');
  const middle = alongCurve(points, 0.5);
  const width = labelWidth(text) + 16;
  // Between close neighbours there is no room on the line, so the label stands above the gap.
  const isTight = [from, to].every((end) =>
    overlaps(end, { x: middle.x - width / 2, y: middle.y - 8, width, height: 16 }),
  );
  return {
    from: from.id,
    to: to.id,
    fromPort,
    toPort,
    points,
    curved: true,
    arrow: true,
    style: !link.kind ? 'error' : link.devices.length === 0 ? 'jump' : 'main',
    label: text ? { ...middle, ...(isTight && { y: Math.min(from.y, to.y) - 12 }), text } : undefined,
    place: link.inbound ? undefined : placeOf(link.item),
  };
}

/** What has no saved position is laid out: below the rest, unless it is most of the diagram. */
async function positionsOf(
  estate: Estate,
  nodes: readonly (Omit<Box, keyof Point> & { id: string })[],
  links: readonly Whole[],
) {
  // An extension that repeats an item need not repeat its position.
  const saved = new Map<string, Point | undefined>();
  for (const item of estate.diagrams.flatMap(({ items }) => items)) {
    if (item.kind !== 'connection' && !saved.get(nodeIdOf(item))) saved.set(nodeIdOf(item), positionOf(item));
  }
  const loose = nodes.filter(({ id }) => !saved.get(id));
  if (loose.length === 0) return nodes.map(({ id }) => saved.get(id)!);

  // Laying out all of it keeps the others still while the first few are dragged.
  const isMostlyLoose = loose.length > nodes.length / 2;
  const toLay = isMostlyLoose ? nodes : loose;
  const ranks = new Map(toLay.map(({ id }, rank) => [id, rank]));
  const between = links
    .map(({ from, to }) => ({ from: nodeIdOf(from), to: nodeIdOf(to) }))
    .filter(({ from, to }) => ranks.has(from) && ranks.has(to));
  const placed = await autoLayout({ nodes: toLay, links: between, direction: 'RIGHT', rankGap: 130 });
  const taken = boundsOf(nodes.filter(({ id }) => saved.get(id)).map((node) => ({ ...node, ...saved.get(node.id)! })));
  const origin = isMostlyLoose ? { x: 40, y: 40 } : { x: taken.x, y: taken.y + taken.height + 80 };
  return nodes.map(({ id }) => {
    const { x = 0, y = 0 } = placed.nodes[ranks.get(id) ?? -1] ?? {};
    return saved.get(id) ?? { x: origin.x + x, y: origin.y + y };
  });
}
