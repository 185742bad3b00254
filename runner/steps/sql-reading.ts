import { flow as flowShape, stepsOf, type Flow } from '../../language/flow/flow.ts';
import { enclosing } from '../../language/flow/model.ts';
import type { Step } from '../../language/flow/step.ts';
import { partsOf } from '../../language/flow/template.ts';
import type { Project } from '../../language/project/project.ts';
import { onlyReads } from '../connectors/sql/statement.ts';
import type { Frame } from '../engine/frame.ts';

const verdicts = new WeakMap<Flow, boolean>();

/** Whether the SQL of a step's flow only reads, and the flow neither calls another nor hands over to one. */
export function neverWrites(step: Step, { flows }: Project): boolean {
  const flow = enclosing(step, flowShape);
  if (!flow) return false;
  if (!verdicts.has(flow)) {
    const handlers = [...(flow.handlers ?? []), ...(flow.response?.handlers ?? [])];
    const steps = stepsOf(flow);
    const jumps = [...handlers, ...steps, ...steps.flatMap((each) => each.handlers ?? [])];
    verdicts.set(flow, !steps.some(mayWrite) && !jumps.some(({ goto }) => goto !== undefined && flows.has(goto)));
  }
  return verdicts.get(flow) === true;
}

function mayWrite({ call, sql }: Step): boolean {
  if (!sql) return call !== undefined;
  return !onlyReads(
    partsOf(sql.query)
      .filter((part) => typeof part === 'string')
      .join('?'),
  );
}

/** Whether the frame's flow is the one that its run began with. */
export function isOwnRun(frame: Frame | undefined): boolean {
  return !frame || (frame.kind !== 'call' && frame.kind !== 'handover' && isOwnRun(frame.parent));
}
