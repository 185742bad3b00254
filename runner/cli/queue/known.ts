import { estateQueues } from '../../../language/enactor/locate.ts';
import { defaultDeadLetter, splitHeld } from '../../../language/flow/triggers/queue.ts';
import type { Project } from '../../../language/project/project.ts';
import { isPublished, queueAt } from '../../../language/rules/model/queues.ts';
import type { Source } from '../../connectors/queue/contract.ts';
import { heldQueue, resolveAddress } from '../../delivery/address.ts';
import type { Generation } from '../../engine/generation.ts';
import type { QueueAddress } from './protocol.ts';

/** One place where a project names a queue. Most brokers cannot list theirs. */
export interface KnownQueue extends QueueAddress {
  readonly consumer?: { readonly flow: string; readonly source: Source };
  readonly deadLettersOf?: string;
}

export function knownQueues(project: Project, generation: Generation): KnownQueue[] {
  return [...consumed(project, generation), ...published(project), ...estateQueues(project)];
}

function consumed({ flows, folder }: Project, generation: Generation): KnownQueue[] {
  return [...flows].flatMap(([flow, { trigger, exclude }]) => {
    const topic = trigger?.topic && generation.settle(trigger.topic);
    const fields = topic ?? (trigger?.queue && generation.settle(trigger.queue));
    if (!fields || exclude) return [];
    const { name = fields.name, options } = resolveAddress(fields, folder);
    if (name === undefined) return [];
    const { connector } = fields;
    const queue = topic ? (topic.subscription ?? flow) : name;
    const source = { queue, topic: topic && name, options, prefetch: 1, concurrency: 1 };
    return [
      { connector, name: queue, consumer: { flow, source } },
      { connector, name: fields.deadLetter ?? defaultDeadLetter(queue), deadLettersOf: queue },
    ];
  });
}

function published({ files, folder }: Project): KnownQueue[] {
  const sites = files.flatMap(({ names }) => names.filter(isPublished));
  return sites.map((site) => {
    const { connector, queue } = queueAt(site);
    const { owner } = site;
    const held = owner.$field === 'holder' && 'name' in owner ? heldQueue(String(owner.name), folder) : undefined;
    return { connector, name: held === undefined ? queue : splitHeld(held).name };
  });
}
