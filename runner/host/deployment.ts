import type { TriggerKindName } from '../../language/flow/trigger.ts';
import { SetupError, unavailable } from '../engine/failure.ts';
import { Generation, type GenerationInput } from '../engine/generation.ts';
import { unpromptedRequest } from '../engine/request.ts';
import { runFlow } from '../engine/run-flow.ts';
import type { Runtime } from '../engine/runtime.ts';
import { prepareTriggers } from '../triggers/registry.ts';
import type { Triggers } from '../triggers/triggers.ts';

/** A generation with its triggers, from compiling to its last run. */
export class Deployment {
  readonly generation: Generation;
  readonly #triggers: readonly Triggers[];

  private constructor(generation: Generation, triggers: readonly Triggers[]) {
    this.generation = generation;
    this.#triggers = triggers;
  }

  /** Compiles the flows and opens their connectors. Nothing runs yet. Triggers of the kinds in `without` never open. */
  static async prepare(
    runtime: Runtime,
    input: GenerationInput,
    without?: readonly TriggerKindName[],
  ): Promise<Deployment> {
    const generation = await Generation.compile(runtime, input);
    try {
      return new Deployment(generation, await prepareTriggers(generation, without));
    } catch (error) {
      await generation.release();
      throw error;
    }
  }

  async subscribe(): Promise<void> {
    for (const triggers of this.#triggers) await triggers.subscribe?.();
  }

  async runStartupFlows(): Promise<void> {
    const { flows, runtime } = this.generation;
    for (const flow of flows.values()) {
      if (!flow.model.trigger?.startup || flow.isFaulty) continue;
      const { failure, frame } = await runFlow(flow, unpromptedRequest(runtime.clock.now()));
      if (failure) throw new SetupError(frame.run.mask(`The start-up flow ${flow.name} failed: ${failure.message}`));
    }
  }

  /** Gives the URLs that it listens on. */
  async open(): Promise<string[]> {
    const urls: string[] = [];
    for (const triggers of this.#triggers) urls.push(...(await triggers.open()));
    return urls;
  }

  async close(successor?: Deployment): Promise<void> {
    await Promise.all(this.#triggers.map((triggers) => triggers.close(successor?.generation)));
  }

  /** Gives the runs that are left `grace` milliseconds, cancels the rest, and lets go of the connectors. */
  async finish(grace: number): Promise<void> {
    const stopTimer = this.generation.runtime.clock.after(grace, () => this.cancel());
    await this.generation.idle();
    stopTimer();
    await this.generation.release();
  }

  cancel(): void {
    this.generation.cancellation.cancel(
      unavailable('The run was cancelled, since the runner is stopping or reloading.', { cancelled: true }),
    );
  }
}
