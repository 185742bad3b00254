import type { ModelNode } from '../../language/flow/model.ts';
import { object } from '../../language/flow/shape.ts';
import { parseFile } from '../../language/project/parsed-file.ts';
import { compileFlow } from '../engine/compile-flow.ts';
import { Frame, Run } from '../engine/frame.ts';
import type { Generation } from '../engine/generation.ts';
import type { Waypoint } from '../engine/observer.ts';
import type { FlowRequest } from '../engine/request.ts';
import { Moment, RunTrace, Thread } from './trace.ts';

// A message on its way between flows is in no run. So that all else can treat it as if it were, it gets an empty flow.

const shape = object('A place that messages pass.', {});
const parts = new WeakMap<Waypoint, ModelNode>();
const frames = new WeakSet<Frame>();

export const isBetweenFlows = (frame: Frame) => frames.has(frame);

/** Its address is the offset that it starts at. */
export function partAt(waypoint: Waypoint): ModelNode {
  const { file, span, label } = waypoint;
  const node = { kind: 'scalar', start: span.start, end: span.end, value: String(span.start) };
  const part = parts.get(waypoint) ?? ({ $shape: shape, $file: file, $node: node, $key: node, $field: label } as never);
  parts.set(waypoint, part);
  return part;
}

export async function momentAt(part: ModelNode, generation: Generation, request: FlowRequest): Promise<Moment> {
  const { model } = parseFile('flow', { path: part.$file.path, text: 'flows: { message: {} }' });
  const { name, value } = model!.flows![0]!;
  const frame = new Frame('run', new Run(generation, request), await compileFlow(name, value, false, generation));
  frames.add(frame);
  try {
    frame.run.body = await request.readBody();
  } catch {
    // A connector moves what does not parse all the same.
    frame.run.body = request.bytes;
  }
  const thread = new Thread(new RunTrace(frame), frame, undefined);
  return (thread.current = new Moment(part, frame, thread, undefined));
}
