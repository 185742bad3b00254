import { headOf, laneHeadOf, portPoint, sizes } from '../geometry.ts';
import type { GraphNode, Look } from '../graph.ts';
import { icons, type IconName } from './icons.ts';
import { element, type Markup } from './markup.ts';
import { abridged, fitted, textWidth, type Font } from './text.ts';

/** A node, with its top left corner at the origin. */
export function drawNode(node: GraphNode): Markup {
  const classes = ['node', node.shape, node.tone, node.style].filter(Boolean).join(' ');
  return element('g', { class: classes }, painters[node.shape](node));
}

/** All that a node says, uncut: for tooltips, search and screen readers. */
export function describeNode({
  kind,
  title,
  detail,
  chips = [],
  inputs = [],
  outputs = [],
}: Look & Pick<GraphNode, 'inputs' | 'outputs'>): string {
  const ports = [...inputs.map((name) => `input ${name}`), ...outputs.map((name) => `output ${name}`)];
  return [kind === title ? title : `${kind}: ${title}`, detail, ...chips, ...ports].filter(Boolean).join(', ');
}

const painters: Record<GraphNode['shape'], (node: GraphNode) => Markup[]> = {
  card: (node) => [
    ...(node.collapsed ? [box('body', 6, 5, node.width - 12, node.height, 9)] : []),
    box('shadow', 0, 1.5, node.width, node.height, 9),
    outline(node, 9),
    ...head(node, 7),
    ...ports(node),
  ],
  terminal: (node) => [box('shadow', 0, 1.5, node.width, node.height, 26), outline(node, 26), ...head(node, 16)],
  frame: (node) => [
    outline(node, 11),
    element('path', {
      class: 'wash',
      d: `M0 ${headOf(node).height}V11Q0 0 11 0H${node.width - 11}q11 0 11 11V${headOf(node).height}Z`,
    }),
    rule(node),
    ...head(node, 7),
  ],
  note: (node) => [
    outline(node, 7),
    icon(node.icon, 10, 12, 16),
    label(node.detail ?? '', 'small', 34, 16, node.width - 42, 'muted'),
    label(node.title, 'detail', 34, 31, node.width - 42, 'strong'),
  ],
  pill: (node) => [
    outline(node, 11),
    box('wash', 0, 0, node.width, node.height, 11),
    icon(node.icon, 9, 5, 12),
    label(node.title, 'small', 26, 15, node.width - 36),
  ],
  lane: (node) => [
    outline(node, 14),
    label(node.title, 'heading', 18, 28, node.width - 52),
    ...laneHeadOf(node, node.width).lines.map((line, row) =>
      label(line, 'detail', 18, 45 + row * sizes.line, Infinity, 'muted'),
    ),
  ],
  boundary: (node) => [outline(node, 12), icon(node.icon, 9, 6, 11), label(node.title, 'chip', 24, 15, 200, 'toned')],
};

function head(node: GraphNode, radius: number): Markup[] {
  const { title, detail, textHeight } = headOf(node);
  const top = title.length + detail.length > 1 ? 23 : 30.5;
  return [
    box('tile', 10, 10, 32, 32, radius),
    icon(node.icon, 17, 17, 18),
    ...title.map((line, row) => label(line, 'title', 52, top + row * sizes.line, Infinity)),
    ...detail.map((line, row) =>
      label(line, 'detail', 52, top + 1 + (title.length + row) * sizes.line, Infinity, 'muted'),
    ),
    ...chips(node, textHeight - 5),
  ];
}

function chips(node: GraphNode, y: number): Markup[] {
  const drawn: Markup[] = [];
  let x = 52;
  for (const chip of node.chips ?? []) {
    const room = node.width - x - 22;
    if (room < 14) break;
    const width = Math.ceil(Math.min(room, textWidth(chip, 'chip'))) + 12;
    drawn.push(box('tag', x, y, width, 16, 8), label(chip, 'chip', x + width / 2, y + 11.5, room, 'middle'));
    x += width + 4;
  }
  return drawn;
}

function ports(node: GraphNode): Markup[] {
  const { inputs = [], outputs = [], width } = node;
  if (inputs.length + outputs.length === 0) return [];
  const side = (name: 'inputs' | 'outputs', own: readonly string[]) =>
    own.flatMap((port) => {
      const { x, y } = portPoint({ ...node, x: 0, y: 0 }, name, port);
      const text = abridged(port, 'small', width - 24);
      return [
        element('circle', { class: 'port', cx: x, cy: y, r: 3.5 }),
        name === 'inputs'
          ? label(text, 'small', 12, y + 4, Infinity)
          : label(text, 'small', x - 12, y + 4, Infinity, 'end'),
      ];
    });
  return [rule(node), ...side('inputs', inputs), ...side('outputs', outputs)];
}

const rule = (node: GraphNode) => element('path', { class: 'rule', d: `M0 ${headOf(node).height}H${node.width}` });
const outline = (node: GraphNode, radius: number) => box('body outline', 0, 0, node.width, node.height, radius);

function box(name: string, x: number, y: number, width: number, height: number, rx: number): Markup {
  return element('rect', { class: name, x, y, width, height, rx });
}

function label(text: string, font: Font, x: number, y: number, room: number, extra = ''): Markup {
  return element('text', { class: `${font} ${extra}`.trim(), x, y }, fitted(text, font, room));
}

function icon(name: IconName, x: number, y: number, size: number): Markup {
  return element('path', { class: 'icon', d: icons[name], transform: `translate(${x} ${y}) scale(${size / 16})` });
}
