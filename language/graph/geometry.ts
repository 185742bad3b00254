import type { Box, GraphNode, NodeContent, Point } from './graph.ts';
import { textWidth, wrapped } from './draw/text.ts';

export const sizes = {
  card: { width: 236, height: 52 },
  note: { width: 208, height: 40 },
  pill: { height: 22 },
  line: 15,
  chipRow: 20,
  portRow: 20,
};

/** A node's own text, which for a frame is its header. */
export function headOf(node: NodeContent & { readonly width?: number }) {
  const room = (node.shape === 'frame' ? sizes.card.width : (node.width ?? sizes.card.width)) - 64;
  const title = wrapped(node.title, 'title', room - (node.collapsed === undefined ? 0 : 16));
  const detail = wrapped(node.detail ?? '', 'detail', room);
  const textHeight = sizes.card.height + sizes.line * Math.max(0, title.length + detail.length - 2);
  return { title, detail, textHeight, height: textHeight + (node.chips?.length ? sizes.chipRow : 0) };
}

/** The header of a flow: its name, and below that its description and limits. */
export function laneHeadOf({ detail, chips = [] }: NodeContent, width: number) {
  const lines = wrapped([detail, ...chips].filter(Boolean).join(' · '), 'detail', width - 36);
  return { lines, height: 46 + sizes.line * lines.length };
}

export function sizeOf(node: NodeContent, width = sizes.card.width): Pick<Box, 'width' | 'height'> {
  if (node.shape === 'note') return sizes.note;
  if (node.shape === 'pill') {
    return { width: Math.min(width, 2 * Math.ceil(textWidth(node.title, 'small') / 2) + 38), ...sizes.pill };
  }
  const rows = Math.max(node.inputs?.length ?? 0, firstOutputRow(node, width) + (node.outputs?.length ?? 0));
  return { width, height: headOf({ ...node, width }).height + (rows && rows * sizes.portRow + 8) };
}

/** Outputs stand beside the inputs, or below them if their names need the whole width. */
function firstOutputRow({ inputs = [], outputs = [] }: NodeContent, width: number): number {
  const isCrowded = outputs.some(
    (output, row) => row < inputs.length && textWidth(inputs[row] + output, 'small') > width - 36,
  );
  return isCrowded ? inputs.length : 0;
}

/** Where a link meets a node: at a named port, or else at the middle of that side of its head. */
export function portPoint(node: GraphNode, side: 'inputs' | 'outputs', port?: string): Point {
  const rank = port === undefined ? -1 : (node[side]?.indexOf(port) ?? -1);
  const row = rank + (side === 'outputs' ? firstOutputRow(node, node.width) : 0);
  const y = rank < 0 ? sizes.card.height / 2 : headOf(node).height + 4 + (row + 0.5) * sizes.portRow;
  return { x: node.x + (side === 'outputs' ? node.width : 0), y: node.y + y };
}

export function boundsOf(boxes: Iterable<Point & Partial<Box>>): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width = 0, height = 0 } of boxes) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return left > right
    ? { x: 0, y: 0, width: 0, height: 0 }
    : { x: left, y: top, width: right - left, height: bottom - top };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Whether other nodes are drawn inside it. */
export function isContainer({ shape }: NodeContent): boolean {
  return shape === 'frame' || shape === 'lane' || shape === 'boundary';
}
