import type { CompiledFlow } from '../engine/compile-flow.ts';
import type { Generation } from '../engine/generation.ts';

/** All the triggers of one kind in one generation. Each starts its runs with `runFlow`. */
export interface Triggers {
  /** Makes whatever must exist before a start-up flow sends anything, such as subscriptions. */
  subscribe?(): Promise<void>;
  /** Starts taking requests, and gives the URLs that it listens on. */
  open(): Promise<readonly string[]>;
  /**
   * Stops taking requests, without waiting for runs: the generation waits for whatever was handed to its `track`.
   * On a reload, `successor` opens straight afterwards, and a connector that it `uses` too must go on serving until then.
   */
  close(successor: Generation | undefined): Promise<void>;
}

/** What each kind's module exports as `prepare`. It is given the flows with that trigger, faulty ones too, and takes nothing in yet. */
export type PrepareTriggers = (flows: readonly CompiledFlow[], generation: Generation) => Promise<Triggers>;
