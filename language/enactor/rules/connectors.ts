import { farEndOf } from '../bindings.ts';
import { fieldOf, type Item } from '../diagram.ts';
import { removeItem } from '../edit.ts';
import type { Estate } from '../estate.ts';
import { isOutgoing } from '../links.ts';
import { queueDevice } from '../places.ts';
import { nounOf } from './items.ts';
import { atId, fix, type Context } from './rule.ts';

/** A faulty link still counts here, since it has its own diagnostic. */
export function looseEnds({ estate, report }: Context): void {
  // A diagram that is just a list of items is not yet at fault.
  if (estate.links.every(({ inbound }) => inbound)) return;
  const starts = new Set(estate.links.map(({ from }) => from));
  const ends = new Set(estate.links.map(({ to }) => to));
  for (const item of estate.items) {
    if (item.kind === 'provider' || item.kind === 'group' || !item.id) continue;
    const [hasTarget, hasSource] = [starts.has(item), ends.has(item)];
    const removal = () => [fix(`Remove the ${nounOf(item)}`, item.file, removeItem(item))];
    if (!hasTarget && !hasSource)
      report('unlinked', atId(item), `No connection leads to or from this ${nounOf(item)}.`, removal);
    else if (item.kind === 'connector' && hasTarget !== hasSource) {
      const way = hasSource
        ? 'target. Add a connection from it to a queue'
        : 'source. Add a connection to it from a queue';
      report('incomplete-connector', atId(item), `This queue connector moves nothing, since it has no ${way}.`);
    }
  }
}

/** One queue on one device, or one connector on one device. */
interface Node {
  readonly item: Item;
  readonly next: Node[];
  readonly previous: Node[];
  component?: Node;
}

/** A queue that is forwarded to its namesake on another device makes no cycle. */
export function cycles({ estate, report }: Context): void {
  const nodes = graphOf(estate);
  for (const root of finishingOrder(nodes).reverse()) {
    if (root.component) continue;
    root.component = root;
    for (const waiting = [root]; waiting.length > 0;) {
      for (const node of waiting.pop()!.previous)
        if (!node.component) waiting.push(Object.assign(node, { component: root }));
    }
  }
  const circling = nodes.filter(
    ({ item, next, component }) => item.kind === 'connector' && next.some((node) => node.component === component),
  );
  for (const [item, [node]] of Map.groupBy(circling, (each) => each.item)) {
    const queue = fieldOf(
      node!.previous.find(({ component }) => component === node!.component)?.item,
      'queueId',
    )?.value;
    report(
      'connector-cycle',
      atId(item),
      `What this queue connector takes from \`${queue}\` comes back there, for ever. Change a target or a host.`,
    );
  }
}

function graphOf(estate: Estate): Node[] {
  const nodes = new Map<string, Node>();
  function nodeOf(item: Item, device = ''): Node {
    const key = `${item.kind}\n${item.id}\n${device}`;
    if (!nodes.has(key)) nodes.set(key, { item, next: [], previous: [] });
    return nodes.get(key)!;
  }
  for (const link of estate.links) {
    if (link.kind !== 'poll' && link.kind !== 'forward') continue;
    for (const device of link.devices) {
      const queue = nodeOf(farEndOf(link), queueDevice(estate, link, device));
      const [from, to] = isOutgoing(link) ? [nodeOf(link.from!, device), queue] : [queue, nodeOf(link.to!, device)];
      from.next.push(to);
      to.previous.push(from);
    }
  }
  return [...nodes.values()];
}

/** Kosaraju's first pass, without recursion, since a chain may be long. */
function finishingOrder(nodes: readonly Node[]): Node[] {
  const order: Node[] = [];
  const seen = new Set<Node>();
  const path: { node?: Node; rest: Iterator<Node, undefined> }[] = [{ rest: nodes.values() }];
  for (let top; (top = path.at(-1));) {
    const { value: node } = top.rest.next();
    if (node && !seen.has(node)) path.push({ node, rest: node.next.values() });
    if (node) seen.add(node);
    else if (path.pop()?.node) order.push(top.node!);
  }
  return order;
}
