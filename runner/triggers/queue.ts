import { Intake } from '../delivery/intake.ts';
import { planFor, type Plan } from '../delivery/plan.ts';
import { supplyDelays, warnOfOrphans } from '../delivery/services.ts';
import { messageOf } from '../engine/failure.ts';
import type { Generation } from '../engine/generation.ts';
import type { PrepareTriggers, Triggers } from './triggers.ts';

/** For each generation, the intakes of those before it that may still be closing, by queue. */
const predecessors = new WeakMap<Generation, Map<string, Promise<void>>>();

/** Serves `queue` and `topic` triggers alike: a subscription is a queue that a topic feeds. */
export const prepare: PrepareTriggers = async (flows, generation) => {
  const plans: Plan[] = [];
  for (const flow of flows) {
    const { queue, topic } = flow.model.trigger ?? {};
    plans.push(await planFor(flow, (queue ?? topic)!, !queue));
  }
  return consuming(plans, generation);
};

export function consuming(plans: readonly Plan[], generation: Generation): Triggers {
  const intakes = plans
    .filter(({ flow }) => !flow.isFaulty)
    .map((plan) => ({ plan, intake: new Intake(plan), queue: `${plan.connector.name} ${plan.source.queue}` }));
  return {
    async subscribe() {
      await Promise.all(plans.map(({ connector, source }) => connector.prepare(source)));
      for (const { connector } of plans) await warnOfOrphans(generation, connector);
    },
    async open() {
      const opening = intakes.map(async ({ plan, intake, queue }) => {
        await supplyDelays(generation, plan.connector);
        const after = predecessors.get(generation)?.get(queue);
        const opened = intake.open(after);
        if (!after) await opened;
        else
          opened.catch((error) =>
            generation.runtime.log('error', `${plan.flow.name} cannot consume: ${messageOf(error)}`),
          );
      });
      await Promise.all(opening);
      return [];
    },
    async close(successor) {
      const closing = (successor && predecessors.get(successor)) ?? new Map<string, Promise<void>>();
      if (successor) predecessors.set(successor, closing);
      for (const { intake, queue } of intakes) {
        const closed = Promise.allSettled([closing.get(queue), generation.track(intake.close())]);
        closing.set(
          queue,
          closed.then(() => undefined),
        );
      }
    },
  };
}
