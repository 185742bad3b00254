import type { Connection } from '../connectors/connection.ts';
import type { QueueConnector } from '../connectors/queue/contract.ts';
import type { Generation } from '../engine/generation.ts';
import { sharedDedupeStore } from '../state/shared-dedupe.ts';
import { sharedStateOf } from '../state/state-of.ts';
import { Dedupe } from './dedupe.ts';
import type { Records } from './records.ts';
import type { Replies } from './replies.ts';

// What delivery keeps running beside the connectors. Each starts when first needed, and outlives a reload.

export function recordsOf(generation: Generation): Promise<Records> {
  return generation.service('message records', null, async () =>
    (await import('./records.ts')).Records.open(generation.runtime),
  );
}

/** In the `state` database if the project has one, else in the data folder. */
export async function dedupeOf(generation: Generation): Promise<Dedupe> {
  const state = await sharedStateOf(generation);
  return state ? new Dedupe(sharedDedupeStore(state)) : (await recordsOf(generation)).dedupe;
}

export function repliesOf(generation: Generation, connector: QueueConnector): Promise<Replies> {
  return beside(generation, connector, 'replies', async () => (await import('./replies.ts')).Replies.open(connector));
}

/** Makes sure that messages sent with a `due` will arrive. */
export async function supplyDelays(generation: Generation, connector: QueueConnector): Promise<void> {
  if (connector.delays) return;
  const { relayDelayed } = await import('./delay-relay.ts');
  await beside(generation, connector, 'delays', () => relayDelayed(connector, generation.runtime));
}

const checkedForOrphans = new WeakMap<Generation, Set<QueueConnector>>();

export async function warnOfOrphans(generation: Generation, connector: QueueConnector): Promise<void> {
  const checked = checkedForOrphans.get(generation) ?? new Set();
  if (checked.has(connector)) return;
  checkedForOrphans.set(generation, checked.add(connector));
  const orphans = new Set(await connector.subscriptions?.());
  for (const [name, { trigger, exclude }] of generation.project.flows) {
    if (exclude || trigger?.topic?.connector !== connector.name) continue;
    orphans.delete(generation.settle(trigger.topic).subscription ?? name);
  }
  for (const name of orphans) {
    generation.runtime.log(
      'warn',
      `No flow reads the subscription ${name} on ${connector.name}, but it still gathers messages. Drop it with "millrace queue unsubscribe ${name}".`,
    );
  }
}

function beside<T extends Connection>(
  generation: Generation,
  { name }: QueueConnector,
  role: string,
  open: () => Promise<T>,
) {
  const written = generation.project.connectors.get(name);
  return generation.service(`${role} of ${name}`, written && generation.settle(written), open);
}
