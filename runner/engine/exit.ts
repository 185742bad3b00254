import type { Frame } from './frame.ts';
import type { MaybePromise } from './maybe-promise.ts';

/** How a step leaves the straight path without failing. It travels outwards until a list of steps, or the flow, takes it. */
export class Exit {
  readonly to: 'step' | 'flow' | 'response';
  /** The id of the step, or the name of the flow. */
  readonly target: string;
  readonly byHandler: boolean;

  constructor(to: Exit['to'], target = '', byHandler = false) {
    this.to = to;
    this.target = target;
    this.byHandler = byHandler;
  }
}

/** A step, a list of steps or a handler's action, ready to run. */
export type Runnable = (frame: Frame) => MaybePromise<Exit | undefined>;
