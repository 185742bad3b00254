import type { Flow } from '../../flow/flow.ts';
import { enclosing, type ModelNode } from '../../flow/model.ts';
import type { NameSite } from '../../flow/read.ts';
import { step } from '../../flow/step.ts';
import { holdsExpression } from '../../flow/template.ts';
import { splitHeld } from '../../flow/triggers/queue.ts';

/** A queue's name with its connector's, which tells it from all others in the project. */
export const queueKey = (connector: string, queue: string): string => `${connector} ${queue}`;

/** The queue that a name stands for, less a holder's options. */
export function queueAt({ name, owner }: NameSite): { connector: string; queue: string } {
  const settings: (ModelNode & { connector?: string }) | undefined = owner.$field === 'holder' ? owner.$parent : owner;
  return { connector: settings?.connector ?? 'broker', queue: owner.$field === 'holder' ? splitHeld(name).name : name };
}

export function isPublished({ role, owner }: NameSite): boolean {
  return 'uses' in role && role.uses === 'queue' && role.to === 'send' && enclosing(owner, step) !== undefined;
}

/** The queue that a flow consumes and its own dead-letter queue, as keys. A computed name is `*`. */
export function consumedBy({ trigger }: Flow): { queue: string; deadLetter: string | undefined } | undefined {
  const consumer = trigger?.queue;
  const name = consumer?.name ?? (consumer?.holder && splitHeld(consumer.holder.default).name);
  if (!consumer || name === undefined) return undefined;
  const { connector, deadLetter } = consumer;
  return {
    queue: queueKey(connector, holdsExpression(name) ? '*' : name),
    deadLetter: deadLetter === undefined ? undefined : queueKey(connector, deadLetter),
  };
}
