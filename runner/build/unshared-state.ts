import { stepsOf } from '../../language/flow/flow.ts';
import type { Project } from '../../language/project/project.ts';

/** A warning about what each copy of a build would keep to itself, if there is any such thing. */
export function unsharedState({ flows, connectors, settings }: Project): string[] {
  const typeOf = (name: string | undefined): string | undefined => connectors.get(name ?? '')?.type;
  const isShared = settings?.state !== undefined && typeOf(settings.state) !== 'sqlite';
  const shareable = new Set<string>();
  const local = new Set<string>();
  for (const flow of flows.values()) {
    if (flow.exclude) continue;
    const { http, queue, topic, schedule } = flow.trigger ?? {};
    const consumer = queue ?? topic;
    const steps = stepsOf(flow).filter((step) => !step.exclude);
    const types = [
      consumer?.connector,
      ...steps.map(({ publish, sql }) => (publish ? (publish.connector ?? 'broker') : sql?.connector)),
    ].map(typeOf);
    if (schedule) shareable.add('schedules');
    if (http?.dedupe || consumer?.dedupe) shareable.add('dedupe keys');
    if (typeOf(consumer?.connector) === 'kinesis') shareable.add('Kinesis checkpoints');
    if (types.includes('embedded')) local.add('embedded queues');
    if (types.includes('sqlite')) local.add('SQLite databases');
    if (steps.some((step) => step.cache)) local.add('cache');
    if (flow.throttle) local.add('throttles');
  }
  const unshared = [...(isShared ? [] : shareable), ...local];
  if (unshared.length === 0) return [];
  const list = (items: Iterable<string>) => new Intl.ListFormat('en-GB').format(items);
  const way =
    !isShared && shareable.size > 0 ? ` To share ${list(shareable)}, name a database as "state" in millrace.yaml.` : '';
  return [`Warning: if you run several copies, each has its own ${list(unshared)}.${way}`];
}
