import { portPoint } from './geometry.ts';
import type { GraphNode, Point } from './graph.ts';

interface Anchor extends Point {
  /** The way that the curve leaves the node. */
  readonly out: Point;
}

/** The four points of a Bézier curve from one node to another. An end with no port takes the side that faces the other. */
export function curveBetween(from: GraphNode, to: GraphNode, fromPort?: string, toPort?: string): Point[] {
  const [start, end] = [anchor(from, 'outputs', fromPort, to), anchor(to, 'inputs', toPort, from)];
  const control = (own: Anchor, other: Anchor) => {
    const ahead = (other.x - own.x) * own.out.x + (other.y - own.y) * own.out.y;
    const aside = Math.abs((other.x - own.x) * own.out.y + (other.y - own.y) * own.out.x);
    const reach = ahead > 0 ? Math.max(Math.min(ahead / 2, 70), Math.min(36, aside)) : 90;
    return { x: own.x + own.out.x * reach, y: own.y + own.out.y * reach };
  };
  return [{ x: start.x, y: start.y }, control(start, end), control(end, start), { x: end.x, y: end.y }];
}

/** `t` goes from 0 at its start to 1 at its end. */
export function alongCurve([a, b, c, d]: readonly Point[], t: number): Point {
  const u = 1 - t;
  const blend = (axis: 'x' | 'y') => u ** 3 * a![axis] + 3 * u * t * (u * b![axis] + t * c![axis]) + t ** 3 * d![axis];
  return { x: blend('x'), y: blend('y') };
}

function anchor(node: GraphNode, side: 'inputs' | 'outputs', port: string | undefined, other: GraphNode): Anchor {
  const sideways = (toRight: boolean, own?: string): Anchor => ({
    ...portPoint(node, toRight ? 'outputs' : 'inputs', own),
    out: { x: toRight ? 1 : -1, y: 0 },
  });
  if (port !== undefined && node[side]?.includes(port)) {
    const point = sideways(side === 'outputs', port);
    // Clear of the port's dot.
    return { ...point, x: point.x + 3 * point.out.x };
  }
  const [from, to] = side === 'outputs' ? [node, other] : [other, node];
  const areLevel = from.y < to.y + to.height + 20 && to.y < from.y + from.height + 20;
  // A link that goes back keeps off the sides, where those that go forward come and go.
  if (to.x >= from.x + from.width || areLevel) return sideways(other.x > node.x);
  const isBelow = other.y > node.y;
  return { x: node.x + node.width / 2, y: node.y + (isBelow ? node.height : 0), out: { x: 0, y: isBelow ? 1 : -1 } };
}
