import { boundsOf, isContainer, overlaps } from '../geometry.ts';
import type { Box, GraphNode, Point } from '../graph.ts';
import { space, widest, type Block, type Sheet } from './blocks.ts';

const laneWidth = 16;
/** How far above its target a jump turns in. */
const approach = 18;

/** The name under which `stop: success` finds the response. No step can have it. */
export const responseTarget = 'the response';

/** The `goto`s that land in one list of steps. Each target gets a lane beside the list. */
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
    if (!this.#targets.has(name)) return this.#outer?.add(from, name) ?? false;
    this.#sources.set(name, [...(this.#sources.get(name) ?? []), from]);
    return true;
  }

  /** The blocks, with room for the lanes. The jumps are drawn once the last block has been placed. */
  beside(blocks: readonly Block[]): Block[] {
    if (this.#sources.size === 0) return [...blocks];
    let first = 0;
    const start: Block = { ...space(0), place: (sheet) => (first = sheet.nodes.length) };
    const end: Block = {
      ...space(0),
      left: widest(blocks, 'left') + (this.#sources.has(responseTarget) ? laneWidth : 0),
      right: widest(blocks, 'right') + laneWidth * this.#sources.size,
      place: (sheet, x, y) => this.#draw(sheet, sheet.nodes.slice(first), x - end.left, y),
    };
    return [start, ...blocks, end];
  }

  #draw(sheet: Sheet, nodes: readonly GraphNode[], leftLane: number, bottom: number): void {
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const cards = nodes.filter((node) => !isContainer(node));
    const bundles = [...this.#sources].map(([name, from]) => {
      const id = this.#targets.get(name)!;
      const target = byId.get(`${id} when`) ?? byId.get(`${id} transaction`) ?? byId.get(id)!;
      const sources = from.map((source) => byId.get(source)!);
      const { y, height } = boundsOf([...sources, { ...target, y: target.y - approach, height: 30 }]);
      return { name, id, target, sources, reach: { x: -1e9, width: 2e9, y, height } };
    });
    // Short jumps take the inner lanes, so that longer ones go round them.
    bundles.sort((a, b) => a.reach.height - b.reach.height);
    const lanes: Box[] = [];
    for (const { name, id, target, sources, reach } of bundles) {
      const passed = [...nodes, ...lanes].filter((each) => overlaps(each, reach) && !encloses(each, reach));
      let lane = passed.reduce((most, { x, width }) => Math.max(most, x + width), -Infinity) + laneWidth;
      // On the outline of a transaction, it could not be told from it.
      if (nodes.some((node) => encloses(node, reach) && node.x + node.width === lane)) lane -= laneWidth / 2;
      lanes.push({ ...reach, x: lane - 1, width: 1 });
      for (const source of sources) {
        const direct =
          name === responseTarget && bundles.length > 1 ? byTheLeft(source, target, leftLane) : dropTo(source, target);
        const isClear = direct && source.role === 'step' && !cards.some((card) => crosses(direct, card));
        const points = isClear ? direct : [...departure(source, lane, cards, bottom), ...arrival(target, lane)];
        sheet.line(points, { style: 'jump', arrow: true, from: source.id, to: id });
      }
    }
  }
}

function encloses(outer: Box | GraphNode, { y, height }: Box): boolean {
  return 'shape' in outer && outer.y < y && outer.y + outer.height > y + height;
}

function crosses(points: readonly Point[], card: Box): boolean {
  return points.slice(1).some((point, index) => overlaps(card, boundsOf([points[index]!, point])));
}

const middleOf = ({ y, height }: Box) => y + height / 2;

/** The way to the response keeps out of the way of the other jumps. */
function byTheLeft(source: GraphNode, target: GraphNode, lane: number): Point[] {
  const [from, to] = [middleOf(source), middleOf(target)];
  return [
    { x: source.x, y: from },
    { x: lane, y: from },
    { x: lane, y: to },
    { x: target.x, y: to },
  ];
}

/** A branch to the left of its target has nothing below its last step, so the jump can simply go down. */
function dropTo(source: GraphNode, target: GraphNode): Point[] | undefined {
  const start = { x: source.x + source.width / 2, y: source.y + source.height };
  const end = { x: target.x + (target.shape === 'pill' ? 16 : 96), y: target.y };
  const turn = end.y - approach;
  return end.x > start.x && turn > start.y ? [start, { x: start.x, y: turn }, { x: end.x, y: turn }, end] : undefined;
}

/** Straight to the lane, or else down to where nothing is in the way. */
function departure(source: GraphNode, lane: number, cards: readonly GraphNode[], bottom: number): Point[] {
  const start = { x: source.x + source.width, y: middleOf(source) };
  const inTheWay = (y: number) =>
    cards.find((card) => overlaps(card, { x: start.x + 1, y: y - 6, width: lane - start.x, height: 12 }));
  let { y } = start;
  for (let card; y < bottom && (card = inTheWay(y));) y = card.y + card.height + 8;
  let x = start.x + 10;
  const isPassed = (card: Box) => overlaps(card, { x, y: start.y, width: 1, height: y - start.y });
  for (let card; (card = cards.find(isPassed));) x = card.x + card.width + 8;
  return y === start.y ? [start, { x: lane, y }] : [start, { x, y: start.y }, { x, y }, { x: lane, y }];
}

function arrival(target: GraphNode, lane: number): Point[] {
  const right = target.x + target.width;
  if (target.shape === 'pill') return [lane, right].map((x) => ({ x, y: middleOf(target) }));
  const [x, y] = [right - 44, target.y - approach];
  return [
    { x: lane, y },
    { x, y },
    { x, y: target.y },
  ];
}
