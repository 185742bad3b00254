// A flow is a tree, so it is laid out like nested boxes: each block knows its size, and its parent says where it goes.
import { headOf, sizeOf, sizes } from '../geometry.ts';
import type { GraphLink, GraphNode, NodeContent, Point, Slot } from '../graph.ts';

/** Collects what is placed. */
export class Sheet {
  readonly nodes: GraphNode[] = [];
  readonly links: GraphLink[] = [];
  readonly slots: Slot[] = [];

  line(points: readonly Point[], rest: Partial<GraphLink> = {}): void {
    this.links.push({ id: `line ${this.links.length}`, style: 'main', points, ...rest });
  }
}

/** A piece of a flow around a vertical axis, down which the main line runs. */
export interface Block {
  /** How far it reaches on each side of the axis. */
  readonly left: number;
  readonly right: number;
  readonly height: number;
  /** How far down the main line enters it. Mere space has no entry, and the line runs through. */
  readonly entry?: { readonly y: number; readonly arrow: boolean };
  /** How far down the main line leaves it, unless the flow ends or jumps here. */
  readonly exit?: number;
  place(sheet: Sheet, x: number, y: number): void;
}

const padding = 16;
const columnGap = 24;
const atTop = { y: 0, arrow: true };

export const widest = (blocks: readonly Block[], side: 'left' | 'right') =>
  blocks.reduce((most, block) => Math.max(most, block[side]), 0);

export function box(content: NodeContent, continues = true): Block {
  const size = sizeOf(content);
  const half = size.width / 2;
  return {
    left: half,
    right: half,
    height: size.height,
    entry: atTop,
    exit: continues ? size.height : undefined,
    place: (sheet, x, y) => sheet.nodes.push({ ...content, ...size, x: x - half, y }),
  };
}

export function space(height: number, slot?: Omit<Slot, 'x' | 'y'>): Block {
  const half = slot?.isEmpty ? 40 : 0;
  return {
    left: half,
    right: half,
    height,
    place: (sheet, x, y) => slot && sheet.slots.push({ ...slot, x, y: y + height / 2 - 2 }),
  };
}

/** One below the other, each joined to the next. */
export function stack(blocks: readonly Block[]): Block {
  let height = 0;
  const rows = blocks.map((block) => ({ block, top: (height += block.height) - block.height }));
  const solid = rows.filter(({ block }) => block.entry);
  const [first, last] = [solid[0], solid.at(-1)];
  return {
    left: widest(blocks, 'left'),
    right: widest(blocks, 'right'),
    height,
    entry: first?.block.entry && { ...first.block.entry, y: first.top + first.block.entry.y },
    exit: last?.block.exit === undefined ? undefined : last.top + last.block.exit,
    place(sheet, x, y) {
      let from: number | undefined;
      for (const { block, top } of rows) {
        if (block.entry) {
          if (from !== undefined) sheet.line(down(x, from, y + top + block.entry.y), { arrow: block.entry.arrow });
          from = block.exit === undefined ? undefined : y + top + block.exit;
        }
        block.place(sheet, x, y + top);
      }
    },
  };
}

/** Side by side: the line forks to each, and those that go on are joined again. */
export function columns(blocks: readonly Block[], { fork = true } = {}): Block {
  const [head, tail] = [fork ? 22 : 0, 14];
  const height = head + blocks.reduce((most, block) => Math.max(most, block.height), 0) + tail;
  let width = 0;
  const starts = blocks.map(({ left, right }) => (width += left + right + columnGap) - right - columnGap);
  const axis = Math.round((starts[0]! + starts.at(-1)!) / 2);
  const goesOn = (block: Block) => !block.entry || block.exit !== undefined;
  return {
    left: axis,
    right: width - columnGap - axis,
    height,
    entry: { y: 0, arrow: false },
    exit: blocks.some(goesOn) ? height : undefined,
    place(sheet, x, y) {
      blocks.forEach((block, index) => {
        const own = x - axis + starts[index]!;
        const entry = y + head + (block.entry?.y ?? 0);
        if (fork) sheet.line(dogleg({ x, y }, { x: own, y: entry }, y + 9), { arrow: block.entry?.arrow });
        block.place(sheet, own, y + head);
        const exit = { x: own, y: y + head + (block.exit ?? 0) };
        if (goesOn(block)) sheet.line(dogleg(exit, { x, y: y + height }, y + height - 9));
      });
    },
  };
}

/** A frame with a header, which the main line runs into and on from. */
export function frame(content: NodeContent, inner: Block): Block {
  const edge = { ...space(0), entry: { y: 0, arrow: false }, exit: 0 };
  const goesOn = content.role === 'step';
  const block = around(content, stack([edge, inner, goesOn ? edge : space(padding)]), headOf(content).height, 0);
  return { ...block, entry: atTop, exit: goesOn ? block.height : undefined };
}

/** An outline around a block, which the main line passes through. */
export function around(content: NodeContent, inner: Block, top: number, bottom: number): Block {
  const least = sizes.card.width / 2;
  const [left, right] = [Math.max(inner.left, least) + padding, Math.max(inner.right, least) + padding];
  const height = top + inner.height + bottom;
  return {
    left,
    right,
    height,
    entry: inner.entry && { ...inner.entry, y: inner.entry.y + top },
    exit: inner.exit === undefined ? undefined : inner.exit + top,
    place(sheet, x, y) {
      sheet.nodes.push({ ...content, x: x - left, y, width: left + right, height });
      inner.place(sheet, x, y + top);
    },
  };
}

/** A condition above a block, and a way round the block for when it does not hold. */
export function guarded(condition: NodeContent, inner: Block): Block {
  const pill = box(condition);
  const body = stack([pill, space(16), inner]);
  const [left, height] = [body.left + 14, body.height + 22];
  return {
    ...body,
    left,
    height,
    exit: height,
    place(sheet, x, y) {
      body.place(sheet, x, y);
      const [middle, join] = [y + pill.height / 2, y + height - 9];
      const round = [
        { x: x - pill.left, y: middle },
        { x: x - left, y: middle },
        { x: x - left, y: join },
        { x, y: join },
        { x, y: y + height },
      ];
      sheet.line(round);
      if (body.exit !== undefined) sheet.line(down(x, y + body.exit, y + height));
    },
  };
}

/** Routes that leave a block by its right side. Each starts with a note. */
export function withRoutes(main: Block, routes: readonly Block[]): Block {
  if (routes.length === 0) return main;
  const [reach, between] = [30, 6];
  const [start, half] = [sizes.card.height / 2, sizes.note.height / 2];
  let bottom = start - half - between;
  const tops = routes.map(({ height }) => (bottom += between + height) - height);
  return {
    ...main,
    right: main.right + reach + routes.reduce((most, route) => Math.max(most, route.left + route.right), 0),
    height: Math.max(main.height, bottom),
    place(sheet, x, y) {
      main.place(sheet, x, y);
      const edge = x + main.right;
      routes.forEach((route, index) => {
        const [axis, top] = [edge + reach + route.left, y + tops[index]!];
        const [from, to] = [
          { x: edge, y: y + start },
          { x: axis - sizes.note.width / 2, y: top + half },
        ];
        const corners = index === 0 ? [] : [from, to].map((end) => ({ x: edge + 12, y: end.y }));
        sheet.line([from, ...corners, to], { style: 'side', arrow: true });
        route.place(sheet, axis, top);
      });
    },
  };
}

const down = (x: number, from: number, to: number) => [from, to].map((y) => ({ x, y }));

function dogleg(from: Point, to: Point, y: number): Point[] {
  return from.x === to.x ? [from, to] : [from, { x: from.x, y }, { x: to.x, y }, to];
}
