import type { Generation } from '../engine/generation.ts';
import type { SharedState } from './shared-state.ts';

/** What `state` in millrace.yaml names, if anything. A flow test shares nothing. */
export async function sharedStateOf(generation: Generation): Promise<SharedState | undefined> {
  const { project, runtime } = generation;
  const name = project.settings?.state;
  const written = name === undefined ? undefined : project.connectors.get(name);
  // An environment may make it SQLite, for working alone.
  if (name === undefined || !written || written.type === 'sqlite') return undefined;
  const database = await generation.connector('sql', name);
  const title = project.settings?.name ?? '';
  return generation.service('shared state', [title, generation.settle(written)], async () => {
    const { SharedState } = await import('./shared-state.ts');
    return new SharedState(database, written.type, title, runtime.log);
  });
}
