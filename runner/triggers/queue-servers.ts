import type { Generation } from '../engine/generation.ts';
import type { Triggers } from './triggers.ts';

/** Opens the ports of the connectors that serve their queues, which `millrace queue` must not do beside a runner. */
export async function prepareQueueServers(generation: Generation, names: readonly string[]): Promise<Triggers> {
  // Every device of an estate has the same project, so one serves only the queues that it uses.
  const isWanted = (name: string) => generation.estateOptions.device === undefined || generation.hasOpened(name);
  const servers = await Promise.all(names.filter(isWanted).map((name) => generation.connector('queue', name)));
  return {
    async open() {
      for (const server of servers) await server.serve?.();
      return [];
    },
    async close(successor) {
      for (const server of servers) if (!successor?.uses(server)) server.stopServing?.();
    },
  };
}
