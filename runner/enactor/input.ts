import { applicationOf, linksOfPort } from '../../language/enactor/bindings.ts';
import { spanOf } from '../../language/flow/model.ts';
import { planFor, type Plan } from '../delivery/plan.ts';
import type { CompiledFlow } from '../engine/compile-flow.ts';
import { messageOf } from '../engine/failure.ts';
import { andThen } from '../engine/maybe-promise.ts';
import { setupErrorAt } from '../engine/place.ts';
import { consuming } from '../triggers/queue.ts';
import type { PrepareTriggers } from '../triggers/triggers.ts';
import { compileQueueName } from './queue-name.ts';
import { wiringOf, type Wire } from './wiring.ts';

export const prepare: PrepareTriggers = async (flows, generation) => {
  const plans: Plan[] = [];
  for (const flow of flows) if (!flow.isFaulty) plans.push(...(await inputPlans(flow)));
  return consuming(plans, generation);
};

/** One for each queue that the diagram links to the flow's input, on each device type that is being run. */
export async function inputPlans(flow: CompiledFlow): Promise<Plan[]> {
  const trigger = flow.model.trigger!.input!;
  const wiring = await wiringOf(flow.context.generation);
  const { estate, network, arrivals } = wiring;
  const links = linksOfPort(estate, applicationOf(estate, trigger.application), 'input', trigger.name);
  const nameOf = ({ link }: Wire) => {
    try {
      return compileQueueName(link, estate)((wanted) => trigger.variables?.find(({ name }) => name === wanted)?.value);
    } catch (error) {
      throw setupErrorAt(trigger.$file, spanOf(trigger), messageOf(error));
    }
  };
  // Two consumers of one queue would spoil its order.
  const byQueue = Map.groupBy(wiring.wiresOf(links), (wire) => `${wire.connector}\n${nameOf(wire)}`);
  const plans: Plan[] = [];
  for (const [first] of byQueue.values()) {
    const { link, device, connector, crosses } = first!;
    plans.push({
      ...(await planFor(flow, { ...trigger, connector, name: nameOf(first!) }, false)),
      arriving(request, message, closing) {
        arrivals.set(request, device);
        return andThen(network.whenOnline(crosses, closing), () => wiring.passing(link.item, message));
      },
    });
  }
  return plans;
}
