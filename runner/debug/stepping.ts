import { isFlow } from '../../language/flow/parts.ts';
import type { QueueTrigger } from '../../language/flow/triggers/queue.ts';
import { topicMatcher } from '../../language/flow/triggers/topic.ts';
import { resolveAddress } from '../delivery/address.ts';
import type { Send } from '../delivery/sends.ts';
import type { Generation } from '../engine/generation.ts';
import type { Moment } from './trace.ts';

export type StepMode = 'in' | 'over' | 'out';

/** A flow's opening is worth a stop only if something happens there. */
export function isWorthStopping({ part }: Moment): boolean {
  return !isFlow(part) || Boolean(part.set?.length) || !(part.steps?.length || part.response);
}

/** Whether a step of the given mode, taken from one moment, ends at a later one. */
export function endsStep(mode: StepMode, from: Moment, to: Moment, hasLeft: (moment: Moment) => boolean): boolean {
  if (to.thread.trace !== from.thread.trace || !isWorthStopping(to)) return false;
  if (to.stack.includes(from)) return mode === 'in';
  if (mode !== 'in' && to.depth > from.depth - (mode === 'out' ? 1 : 0)) return false;
  if (to.thread === from.thread) return true;
  // When an item or branch has ended, the step goes on in the next one, or after them all.
  return (
    hasLeft(from) &&
    from.thread.frame.kind !== 'async' &&
    to.thread.frame.kind !== 'async' &&
    from.thread.origin !== undefined
  );
}

/** The moments of a run that led to, or follow from, a moment: not those of threads that ran beside it. */
export function lineOf(live: Moment): Moment[] {
  const { thread } = live;
  const related = thread.trace.moments.filter((each) => thread.isWithin(each.thread) || each.thread.isWithin(thread));
  const index = related.indexOf(live);
  return [...(index < 0 ? related : related.slice(0, index)), live];
}

export function hasConsumer(generation: Generation, { connector, to }: Send): boolean {
  return generation.flows.values().some(({ model: { trigger }, isFaulty }) => {
    const consumer = to.kind === 'topic' ? trigger?.topic : trigger?.queue;
    if (isFaulty || consumer?.connector !== connector.name) return false;
    const name = consumedName(consumer, generation);
    return to.kind === 'topic' ? topicMatcher(name)(to.name) : name === to.name;
  });
}

export function consumedName(consumer: QueueTrigger, { project }: Generation): string {
  return consumer.name ?? resolveAddress(consumer, project.folder).name ?? '';
}
