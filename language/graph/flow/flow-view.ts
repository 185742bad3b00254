import type { ParsedFile } from '../../project/parsed-file.ts';
import { childOf } from '../../source/yaml-path.ts';
import { entryOf, type YamlEntry } from '../../source/yaml-tree.ts';
import { oneLine } from '../draw/text.ts';
import { counted } from '../../wording.ts';
import { laneHeadOf, sizes } from '../geometry.ts';
import type { Graph, Look, NodeContent, Place } from '../graph.ts';
import { placeFinder } from '../place-finder.ts';
import { around, box, columns, frame, Sheet, space, stack, withRoutes, type Block } from './blocks.ts';
import { consumes, errorResponseLook, limitsOf, responseLook, triggerKindsOf, triggerLook } from './flow-looks.ts';
import { Jumps, responseTarget } from './jumps.ts';
import { setBadge } from './step-looks.ts';
import {
  handlerRoutes,
  stepList,
  stepRows,
  stepsInside,
  targetsIn,
  transactionBoundary,
  within,
  type Context,
  type Written,
} from './steps.ts';
import { isOn, present, textAt } from './written.ts';

const flowsInRow = 4;
const flowGap = 28;

/** The flows of one file, side by side. */
export function flowView(file: ParsedFile, options: { collapsed?: readonly string[]; only?: string } = {}): Graph {
  const collapsed = new Set(options.collapsed);
  const isShown = ({ name }: YamlEntry) => name === (options.only ?? name) && !name.startsWith('x-');
  const flows = childOf(file.document.root, 'flows');
  const entries = flows?.kind === 'map' ? flows.entries.filter(isShown) : [];
  const placeOf = placeFinder(file);
  const sheet = new Sheet();
  let [x, y, bottom] = [0, 0, 0];
  entries.forEach((entry, index) => {
    if (index > 0 && index % flowsInRow === 0) [x, y] = [0, bottom + flowGap];
    const block = flowBlock(entry, { placeOf, collapsed, parent: entry.name });
    block.place(sheet, x + block.left, y);
    x += block.left + block.right + flowGap;
    bottom = Math.max(bottom, y + block.height);
  });
  return { view: 'flow', title: oneLine(entries.map(({ name }) => name).join(', ')), ...sheet };
}

function flowBlock({ name, key, value: node, slot }: YamlEntry, context: Context): Block {
  const flow: Written = { node, path: ['flows', name] };
  const place = context.placeOf(flow.path, { start: key.start, end: slot.end });
  const content: NodeContent = {
    id: name,
    role: 'flow',
    shape: 'lane',
    icon: 'play-circle',
    tone: 'blue',
    kind: 'Flow',
    title: oneLine(name),
    detail: textAt(node, 'description'),
    chips: limitsOf(node),
    place,
    collapsed: false,
  };
  if (isOn(node, 'exclude'))
    return box({ ...content, shape: 'card', style: 'faded', chips: ['excluded'], collapsed: undefined });
  if (context.collapsed.has(name)) {
    return box({ ...content, shape: 'card', collapsed: true, chips: [counted(stepsInside(node), 'step')] });
  }
  const parts = new FlowParts(flow, place, context);
  const body = parts.withErrorPath(parts.mainPath());
  const { left, right } = around(content, body, 0, 0);
  return around(content, body, laneHeadOf(content, left + right).height, 18);
}

class FlowParts {
  readonly #flow: Written;
  readonly #place: Place;
  readonly #context: Context;

  constructor(flow: Written, place: Place, context: Context) {
    this.#flow = flow;
    this.#place = place;
    this.#context = context;
  }

  mainPath(): Block {
    const { node } = this.#flow;
    const steps = within(this.#flow, 'steps');
    const response = this.#content(responseLook(node), 'response', 'terminal', 'response');
    const jumps = new Jumps(targetsIn(steps, this.#context).set(responseTarget, response.id));
    const context = { ...this.#context, jumps };

    const head = [this.#triggers(), ...this.#sections()];
    const routes = handlerRoutes(within(this.#flow, 'handlers'), context);
    head.push(withRoutes(head.pop()!, routes));
    let rows = stepRows(steps, context);
    if (rows.length > 1 && (consumes(node) || textAt(node, 'transaction') === 'always-begin')) {
      rows = [space(18), around(transactionBoundary(context.parent), stack(rows), 0, -8), space(28)];
    }
    const endRoutes = handlerRoutes(within(this.#flow, 'response', 'handlers'), { ...context, parent: response.id });
    const joined = head.flatMap((block, index) => (index === 0 ? [block] : [space(22), block]));
    return stack(jumps.beside([...joined, ...rows, withRoutes(box(response, false), endRoutes)]));
  }

  /** What follows a failure goes below, at the end of a line down the left margin. */
  withErrorPath(main: Block): Block {
    const errors = this.#errorPath();
    if (!errors) return main;
    const both = stack([main, space(24), errors]);
    const left = both.left + 14;
    return {
      ...both,
      left,
      place(sheet, x, y) {
        const first = sheet.nodes.length;
        both.place(sheet, x, y);
        const trigger = sheet.nodes[first]!;
        const [from, to] = [y, y + both.height - errors.height].map((top) => top + sizes.card.height / 2) as [
          number,
          number,
        ];
        const corners = [from, to].map((level) => ({ x: x - left, y: level }));
        sheet.line([{ x: trigger.x, y: from }, ...corners, { x: x - errors.left, y: to }], {
          style: 'error',
          arrow: true,
        });
      },
    };
  }

  #errorPath(): Block | undefined {
    const [steps, answer] = [within(this.#flow, 'onError'), within(this.#flow, 'response', 'error')];
    const end =
      answer.node &&
      box(this.#content(errorResponseLook(answer.node), 'response', 'terminal', 'response', 'error'), false);
    if (!steps.node) return end;
    const look = {
      icon: 'error',
      tone: 'red',
      kind: 'Error path',
      title: 'On error',
      detail: 'After the rollback',
    } as const;
    const content = this.#content(look, 'section', 'frame', 'onError');
    const rows = stepList(steps, { ...this.#context, parent: content.id });
    return frame(content, stack(end ? [...rows, end] : [...rows, space(-16)]));
  }

  #triggers(): Block {
    const kinds = triggerKindsOf(this.#flow.node);
    const trigger = childOf(this.#flow.node, 'trigger');
    if (kinds.length < 2) return box(this.#content(triggerLook(trigger, kinds[0]), 'trigger', 'terminal', 'trigger'));
    const all = kinds.map((kind) =>
      box(this.#content(triggerLook(trigger, kind), 'trigger', 'terminal', 'trigger', kind)),
    );
    return columns(
      all.map((block) => stack([block, space(10)])),
      { fork: false },
    );
  }

  #sections(): Block[] {
    const { node } = this.#flow;
    const params = present(textAt(node, 'use'), textAt(node, 'params')).join(', ');
    const set = textAt(node, 'set');
    const sections: [field: string, look: Look][] = [
      ['params', { icon: 'checklist', tone: 'teal', kind: 'Params', title: 'Params', detail: params }],
      ['set', { ...setBadge, title: 'Set', detail: set }],
    ];
    return sections
      .filter(([, look]) => look.detail)
      .map(([field, look]) => box(this.#content(look, 'section', 'card', field)));
  }

  #content(look: Look, role: NodeContent['role'], shape: NodeContent['shape'], ...fields: string[]): NodeContent {
    const { parent, placeOf } = this.#context;
    const path = [...this.#flow.path, ...fields];
    const entry = entryOf(within(this.#flow, ...fields.slice(0, -1)).node, fields.at(-1)!);
    const place = entry
      ? placeOf(path, { start: entry.key.start, end: entry.slot.end })
      : { ...this.#place, path, isUnwritten: true };
    return { ...look, id: [parent, ...fields].join('/'), parent, role, shape, place };
  }
}
