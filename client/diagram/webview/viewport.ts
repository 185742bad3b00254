import type { ViewportHelperFunctions } from '@xyflow/react';
import { boundsOf, headOf, isContainer } from '../../../language/graph/geometry.ts';
import type { Box, Graph, GraphNode, Point } from '../../../language/graph/graph.ts';

export const zoomRange = { min: 0.02, max: 2.5 };
/** Below this, labels are too small to read. */
const readableZoom = 0.72;
const margin = 24;

let flow: ViewportHelperFunctions | undefined;

export const canvas = () => document.getElementById('canvas')!;
export const attach = (instance: ViewportHelperFunctions) => void (flow = instance);
export const zoomBy = (factor: number) => void flow?.zoomTo(flow.getZoom() * factor, smoothly());
export const toGraphPoint = (client: Point): Point => flow?.screenToFlowPosition(client) ?? client;

function smoothly() {
  const isReduced = document.body.classList.contains('vscode-reduce-motion');
  return { duration: isReduced ? 0 : 160, interpolate: 'linear' as const };
}

/** When a panel takes some of the height, as at the start of a run, a picture that is centred stays so. */
export function keepMiddle(isCentred: () => boolean): void {
  let height = canvas().clientHeight;
  new ResizeObserver(() => {
    const [before, after] = [height, (height = canvas().clientHeight)];
    if (!flow || !isCentred()) return;
    const viewport = flow.getViewport();
    void flow.setViewport({ ...viewport, y: viewport.y + (after - before) / 2 });
  }).observe(canvas());
}

export function zoomInAt(client: Point): void {
  const { x, y } = toGraphPoint(client);
  void flow?.setCenter(x, y, { zoom: readableZoom });
}

export function centre(): Point {
  const { x, y, width, height } = canvas().getBoundingClientRect();
  return toGraphPoint({ x: x + width / 2, y: y + height / 2 });
}

function zoomFor({ width, height }: Box): number {
  const { clientWidth, clientHeight } = canvas();
  return Math.min(1, (clientWidth - 2 * margin) / width, (clientHeight - 2 * margin) / height);
}

/** Centres a box, or shows its top left corner where it does not fit. */
function frame(box: Box, zoom: number, top = (canvas().clientHeight - box.height * zoom) / 2): void {
  const left = (canvas().clientWidth - box.width * zoom) / 2;
  void flow?.setViewport({ x: Math.max(margin, left) - box.x * zoom, y: Math.max(margin, top) - box.y * zoom, zoom });
}

export function fit({ nodes }: Graph): void {
  const bounds = boundsOf(nodes);
  frame(bounds, Math.max(zoomRange.min, zoomFor(bounds)));
}

/** Shows all of it if it could then be read, and else the part that the user is at. */
export function showFirst({ view, nodes }: Graph, current: GraphNode | undefined): void {
  const bounds = boundsOf(nodes);
  const top = view === 'flow' ? margin : undefined;
  const least = view === 'flow' ? readableZoom : 0.4;
  if (zoomFor(bounds) >= least) return frame(bounds, zoomFor(bounds), top);
  const own = nodes.find(
    ({ id, role }) => role === 'flow' && view === 'flow' && (current?.id ?? id).split('/')[0] === id,
  );
  const box = own && zoomFor({ ...bounds, height: 1 }) < least ? own : bounds;
  frame(box, Math.max(readableZoom, zoomFor({ ...box, height: 1 })), top);
  show(current ?? nodes[0], false);
}

/** Pans no further than it takes to bring something into sight. */
export function show(target: GraphNode | Point | undefined, animate = true): void {
  if (!flow || !target) return;
  const box = 'shape' in target ? target : { x: target.x - 40, y: target.y - 40, width: 80, height: 80 };
  const height = 'shape' in box && isContainer(box) ? Math.min(box.height, headOf(box).height + 120) : box.height;
  const { x, y, zoom } = flow.getViewport();
  const shift = (start: number, length: number, room: number) =>
    Math.max(margin + 12 - start, Math.min(0, room - margin - start - length));
  const dx = shift(x + box.x * zoom, box.width * zoom, canvas().clientWidth);
  const dy = shift(y + box.y * zoom, height * zoom, canvas().clientHeight);
  const isInSight = Math.abs(dx) <= margin && Math.abs(dy) <= margin;
  if (!isInSight) void flow.setViewport({ x: x + dx, y: y + dy, zoom }, animate ? smoothly() : undefined);
}

/** Pans by as much as the layout has moved a point, so that it stays where it is on the screen. */
export function holdStill(before: Point, after: Point): void {
  if (!flow || (before.x === after.x && before.y === after.y)) return;
  const { x, y, zoom } = flow.getViewport();
  void flow.setViewport({ x: x + (before.x - after.x) * zoom, y: y + (before.y - after.y) * zoom, zoom });
}
