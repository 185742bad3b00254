import type { GraphLink, Point } from '../graph.ts';
import { element, type Markup } from './markup.ts';
import { textWidth } from './text.ts';

const cornerRadius = 9;
const arrowLength = 6;

export function drawLink(link: GraphLink): Markup {
  const [from, tip] = link.points.slice(-2) as [Point, Point];
  const points = link.arrow ? link.points.with(-1, towards(tip, from, arrowLength - 1)) : link.points;
  return element(
    'g',
    { class: `link ${link.style}` },
    element('path', { class: 'line', d: linePath({ ...link, points }) }),
    link.arrow && element('path', { class: 'arrow', d: arrowHead(from, tip) }),
  );
}

/** Labels are drawn after all lines, so that none is struck through. */
export function drawLinkLabel({ label }: GraphLink): Markup | undefined {
  if (!label) return undefined;
  const width = labelWidth(label.text);
  return element(
    'g',
    { class: 'link-label' },
    element('rect', { x: label.x - width / 2, y: label.y - 8, width, height: 16, rx: 8 }),
    element('text', { class: 'chip muted middle', x: label.x, y: label.y + 3.5 }, label.text),
  );
}

export const labelWidth = (text: string) => Math.ceil(textWidth(text, 'chip')) + 12;

export function linePath({ points, curved }: Pick<GraphLink, 'points' | 'curved'>): string {
  const [start, end] = [points[0]!, points.at(-1)!];
  if (curved) return `M${at(start)}C${points.slice(1).map(at).join(' ')}`;
  const corners = points.slice(1, -1).map((corner, index) => {
    const [before, after] = [points[index]!, points[index + 2]!];
    const radius = Math.min(cornerRadius, distance(before, corner) / 2, distance(corner, after) / 2);
    return `L${at(towards(corner, before, radius))}Q${at(corner)} ${at(towards(corner, after, radius))}`;
  });
  return `M${at(start)}${corners.join('')}L${at(end)}`;
}

function arrowHead(from: Point, tip: Point): string {
  const base = towards(tip, from, arrowLength);
  const [dx, dy] = [(tip.y - base.y) * 0.6, (base.x - tip.x) * 0.6];
  return `M${at(tip)}L${at({ x: base.x + dx, y: base.y + dy })}L${at({ x: base.x - dx, y: base.y - dy })}Z`;
}

function towards(from: Point, to: Point, length: number): Point {
  const share = length / (distance(from, to) || 1);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
const at = ({ x, y }: Point) => `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;
