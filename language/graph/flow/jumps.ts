import { boundsOf, isContainer, overlaps } from '../geometry.ts';
import type { Box, GraphNode, Point } from '../graph.ts';
import { space, widest, type Block, type Sheet } from './blocks.ts';

const laneWidth = 16;

/** The `goto`s that land in one list of steps. Each target gets a lane to the right of the list. */
export class Jumps {
  readonly #outer: Jumps | undefined;
  /** Node ids, by the name that a jump uses. */
  readonly #targets: ReadonlyMap<string, string>;
  readonly #sources = new Map<string, string[]>();

  constructor(targets: ReadonlyMap<string, string>, outer?: Jumps) {
    this.#targets = targets;
    this.#outer = outer;
  }

  /** Whether this list or one around it has the target. */
  add(from: string, name: string): boolean {
    const target = this.#targets.get(name);
    if (target === undefined) return this.#outer?.add(from, name) ?? false;
    this.#sources.set(target, [...(this.#sources.get(target) ?? []), from]);
    return true;
  }

  /** The blocks, with room for the lanes. The jumps are drawn once the last block has been placed. */
  beside(blocks: readonly Block[]): Block[] {
    if (this.#sources.size === 0) return [...blocks];
    let first = 0;
    const start: Block = { ...space(0), place: (sheet) => (first = sheet.nodes.length) };
    const end: Block = {
      ...space(0),
      right: widest(blocks, 'right') + laneWidth * this.#sources.size,
      place: (sheet, _x, y) => this.#draw(sheet, sheet.nodes.slice(first), y),
    };
    return [start, ...blocks, end];
  }

  #draw(sheet: Sheet, nodes: readonly GraphNode[], bottom: number): void {
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const cards = nodes.filter((node) => !isContainer(node));
    const bundles = [...this.#sources].map(([id, from]) => {
      const target = byId.get(`${id} when`) ?? byId.get(id)!;
      const sources = from.map((source) => byId.get(source)!);
      const { y, height } = boundsOf([...sources, { ...target, y: target.y - 18, height: 30 }]);
      return { id, target, sources, reach: { x: -1e9, width: 2e9, y, height } };
    });
    // Short jumps take the inner lanes, so that longer ones go round them.
    bundles.sort((a, b) => a.reach.height - b.reach.height);
    const lanes: Box[] = [];
    for (const { id, target, sources, reach } of bundles) {
      const passed = [...nodes, ...lanes].filter((each) => overlaps(each, reach) && !encloses(each, reach));
      const lane = Math.max(...passed.map(({ x, width }) => x + width)) + laneWidth;
      lanes.push({ ...reach, x: lane - 1, width: 1 });
      for (const source of sources) {
        const points = dropTo(source, target, cards) ?? [
          ...departure(source, lane, cards, bottom),
          ...arrival(target, lane),
        ];
        sheet.line(points, { style: 'jump', arrow: true, from: source.id, to: id });
      }
    }
  }
}

const encloses = (outer: Box | GraphNode, { y, height }: Box) =>
  'shape' in outer && outer.y < y && outer.y + outer.height > y + height;

/** A branch to the left of its target has nothing below its last step, so the jump can simply go down. */
function dropTo(source: GraphNode, target: GraphNode, cards: readonly GraphNode[]): Point[] | undefined {
  const start = { x: source.x + source.width / 2, y: source.y + source.height };
  const end = target.shape === 'pill' ? { x: target.x + 16, y: target.y } : { x: target.x + 96, y: target.y };
  const turn = end.y - 18;
  const way = { ...start, width: end.x - start.x, height: turn - start.y };
  const isBlocked = (card: Box) =>
    overlaps(card, { ...way, width: 1 }) || overlaps(card, { ...way, y: turn, height: 1 });
  if (source.role !== 'step' || way.width <= 0 || way.height <= 0 || cards.some(isBlocked)) return undefined;
  return [start, { x: start.x, y: turn }, { x: end.x, y: turn }, end];
}

/** Straight to the lane, or else down to where nothing is in the way. */
function departure(source: GraphNode, lane: number, cards: readonly GraphNode[], bottom: number): Point[] {
  const start = { x: source.x + source.width, y: source.y + source.height / 2 };
  const inTheWay = (y: number) =>
    cards.find((card) => overlaps(card, { x: start.x + 1, y: y - 6, width: lane - start.x, height: 12 }));
  let { y } = start;
  for (let card; y < bottom && (card = inTheWay(y));) y = card.y + card.height + 8;
  const x = start.x + 10;
  return y === start.y ? [start, { x: lane, y }] : [start, { x, y: start.y }, { x, y }, { x: lane, y }];
}

function arrival(target: GraphNode, lane: number): Point[] {
  const right = target.x + target.width;
  if (target.shape === 'pill') return [lane, right].map((x) => ({ x, y: target.y + target.height / 2 }));
  const [x, y] = [right - 44, target.y - 18];
  return [
    { x: lane, y },
    { x, y },
    { x, y: target.y },
  ];
}
