// Pointer events and not HTML's drag and drop, which VS Code takes for a file being dropped on the editor.
import type { PointerEvent as ReactPointerEvent } from 'react';
import type { End } from '../../../language/graph/edit/editing.ts';
import { overlaps, portPoint } from '../../../language/graph/geometry.ts';
import type { Point } from '../../../language/graph/graph.ts';
import { finishLinking, finishPlacing } from './actions.ts';
import { nodeOf, state, update } from './store.ts';
import { toGraphPoint } from './viewport.ts';

interface Drag {
  /** Follows the pointer. */
  readonly label?: string;
  start?(): void;
  move?(client: Point): void;
  drop(client: Point): void;
}

const threshold = 5;

/** Follows a press. One that does not move is left to be a click. */
export function onDrag(press: ReactPointerEvent, drag: Drag): void {
  if (press.button !== 0) return;
  const ghost = Object.assign(document.createElement('div'), { className: 'ghost', textContent: drag.label });
  const ended = new AbortController();
  const listen = <Name extends keyof WindowEventMap>(name: Name, listener: (event: WindowEventMap[Name]) => void) =>
    addEventListener(name, listener, { signal: ended.signal, capture: true });
  let isDragging = false;

  function end(): void {
    ended.abort();
    ghost.remove();
  }
  function cancel(): void {
    end();
    if (isDragging) update({ tool: undefined });
  }
  listen('pointermove', ({ clientX: x, clientY: y }) => {
    if (!isDragging && Math.hypot(x - press.clientX, y - press.clientY) < threshold) return;
    if (!isDragging) drag.start?.();
    isDragging = true;
    if (drag.label && !ghost.isConnected) document.body.append(ghost);
    ghost.style.translate = `${x + 12}px ${y + 10}px`;
    drag.move?.({ x, y });
  });
  listen('pointerup', ({ clientX: x, clientY: y }) => {
    end();
    if (!isDragging) return;
    // The click that follows a drag is no click.
    addEventListener('click', (click) => click.stopPropagation(), { capture: true, signal: AbortSignal.timeout(0) });
    drag.drop({ x, y });
  });
  listen('pointercancel', cancel);
  listen('keydown', ({ key }) => key === 'Escape' && cancel());
}

const reachOfSlot = 130;
const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

function nearest<T>(all: readonly T[], distanceTo: (each: T) => number): T | undefined {
  return all.reduce<T | undefined>(
    (best, each) => (best && distanceTo(best) <= distanceTo(each) ? best : each),
    undefined,
  );
}

/** Aims the tool at the gap or the legal end that is under the pointer. */
export function aimAt(client: Point): void {
  const { tool } = state;
  const pointer = toGraphPoint(client);
  if (tool?.kind === 'place') {
    const near = tool.slots.filter((slot) => distance(slot, pointer) < reachOfSlot);
    const aim = nearest(near, (slot) => distance(slot, pointer));
    if (aim !== tool.aim) update({ tool: { ...tool, aim } });
  } else if (tool) {
    const around = { x: pointer.x - 8, y: pointer.y - 8, width: 16, height: 16 };
    const under = tool.targets.filter(({ node }) => overlaps(nodeOf(node)!, around));
    // The innermost node, and its nearest port.
    const rank = ({ node, port }: End) =>
      nodeOf(node)!.height * 1000 + Math.abs(portPoint(nodeOf(node)!, 'inputs', port).y - pointer.y);
    update({ tool: { ...tool, pointer, aim: nearest(under, rank) } });
  }
}

/** Uses the tool on what is under the pointer, or puts it away. */
export function applyToolAt(client: Point): void {
  aimAt(client);
  const { tool } = state;
  if (tool?.kind === 'link') finishLinking(tool.aim);
  else finishPlacing(tool?.aim);
}
