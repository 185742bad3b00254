import type { TriggerKindName } from '../../language/flow/trigger.ts';
import type { Generation } from '../engine/generation.ts';
import type { PrepareTriggers, Triggers } from './triggers.ts';

/** The deployment itself runs the start-up flows. */
type OpenedKind = Exclude<TriggerKindName, 'startup'>;

/** In the order of opening. A kind's module loads only when a flow uses it. */
const implementations: Record<OpenedKind, () => Promise<{ prepare: PrepareTriggers }>> = {
  queue: () => import('./queue.ts'),
  topic: () => import('./queue.ts'),
  input: () => import('../enactor/input.ts'),
  http: () => import('./http.ts'),
  schedule: () => import('./schedule.ts'),
};

export async function prepareTriggers(
  generation: Generation,
  without: readonly TriggerKindName[] = [],
): Promise<Triggers[]> {
  const prepared: Triggers[] = [];
  for (const kind of Object.keys(implementations) as OpenedKind[]) {
    const flows = [...generation.flows.values()].filter((flow) => flow.model.trigger?.[kind]);
    if (flows.length === 0 || without.includes(kind)) continue;
    const { prepare } = await implementations[kind]();
    prepared.push(await prepare(flows, generation));
  }
  if (generation.project.estate) {
    prepared.unshift(await (await import('../enactor/queue-connectors.ts')).prepareQueueConnectors(generation));
  }
  const servers = [...generation.project.connectors].flatMap(([name, each]) =>
    'listen' in each && each.listen ? [name] : [],
  );
  if (servers.length > 0)
    prepared.push(await (await import('./queue-servers.ts')).prepareQueueServers(generation, servers));
  return prepared;
}
