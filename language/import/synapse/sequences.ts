import { binary, textTerm, valueOf, type Term } from '../bus/code.ts';
import type { Element } from '../bus/element.ts';
import type { Step } from '../bus/prune.ts';
import { comment } from '../yaml.ts';
import { peek, type Config } from './config.ts';
import type { SynapseFlow } from './flow.ts';

// How a message goes through sequences, and how its way ends.

/** The last word of a fault sequence that leaves the run failed. */
export const stillFailed = { error: '${error.code}', message: '${error.message}', status: 500 };

/** Calls a flow that stands for something that the files name but do not hold. It fails until it is written. */
export function standIn(flow: SynapseFlow, at: Element, kind: string, key: string): Step[] {
  const { config } = flow;
  const name = config.flowNames.for(`missing ${kind} ${key}`, key, kind);
  const remark = config.note(
    at,
    `The ${kind} ${key} is in none of the files. The flow ${name} stands for it, and fails. Import both files together.`,
  );
  const stop = { error: 'NOT_IMPORTED', message: `The ${kind} was not among the imported files.`, status: 501 };
  config.draft.addFlow('missing', name, { [comment]: remark, steps: [{ stop }] });
  return [{ call: name }];
}

/** A sequence's mediators. While they run, its `onError` takes the failures. */
export function sequence(flow: SynapseFlow, element: Element): Step[] {
  const handler = element.get('onError');
  const outer = flow.slot('faultSequence');
  if (!handler || flow.isInFault || outer === textTerm(handler).code) return flow.mediate(element.parts);
  flow.faultHandlers.add(handler);
  const steps = [flow.point({ faultSequence: textTerm(handler).code }), ...flow.mediate(element.parts)];
  // A shadow has been overwritten by now, so the flow's own handler takes over.
  return flow.slots
    ? [...steps, flow.point({ faultSequence: outer.startsWith("'") ? outer : (flow.first.faultSequence ?? 'null') })]
    : steps;
}

export function namedSequence(flow: SynapseFlow, at: Element, key: string): Step[] {
  const named = flow.config.find('sequence', key);
  return named
    ? flow.translate(named, () => flow.within(named, () => sequence(flow, named)))
    : standIn(flow, at, 'sequence', key);
}

/** A sequence that an element holds, or names by an attribute of the same name. */
export function sequenceIn(flow: SynapseFlow, owner: Element, name: string): (() => Step[]) | undefined {
  const [key, inline] = [owner.get(name), owner.child(name)];
  if (key) return () => namedSequence(flow, owner, key);
  if (!inline?.parts.length) return undefined;
  flow.skip([inline]);
  return () => (flow.config.used.add(inline), sequence(flow, inline));
}

/** The `onError` of that sequence. It also takes the failures of what the sequence sends. */
export function handlerOf(config: Config, owner: Element, name: string): string | undefined {
  const found = owner.child(name) ?? config.find('sequence', owner.get(name) ?? '');
  return found && peek(found, 'onError');
}

export function either(flow: SynapseFlow, when: Term, steps: () => Step[], otherwise: () => Step[]): Step[] {
  return flow.choose([{ when, steps }, { steps: otherwise }]);
}

function commit(flow: SynapseFlow): Step[] {
  if (flow.kind === 'http' || flow.copy) return [flow.stop()];
  const rolledBack = flow.isInFault
    ? stillFailed
    : { error: 'ROLLED_BACK', message: 'The sequence set SET_ROLLBACK_ONLY.' };
  return [
    ...flow.choose([{ when: flow.flag('rollback'), steps: () => [flow.fail(rolledBack)] }]),
    ...(flow.slots ? [stopping(flow)] : []),
  ];
}

function stopping(flow: SynapseFlow): Step {
  const consumes =
    'As in the original, a fault sequence that does not set SET_ROLLBACK_ONLY consumes the message. Without this `stop`, it would be redelivered.';
  return flow.isInFault && flow.kind === 'message'
    ? { [comment]: flow.config.note(flow.at, consumes), ...flow.stop() }
    : flow.stop();
}

/** The message goes no further, and its sender gets no answer but 202. */
export function vanish(flow: SynapseFlow): Step[] {
  if (flow.copy) return commit(flow);
  if (flow.isInFault && flow.kind !== 'message') {
    if (flow.kind === 'http') flow.remark('Where the fault sequence sends no answer, the caller now gets the error.');
    return [flow.fail(stillFailed)];
  }
  return [flow.point({ status: '202', noBody: 'true' }), ...commit(flow)];
}

/** The message goes back to its sender. */
export function respond(flow: SynapseFlow): Step[] {
  const { copy } = flow;
  if (copy) {
    copy.isAnswered = true;
    const answer = Object.fromEntries(
      ['status', 'contentType', 'payload'].map((slot) => [slot, valueOf(flow.slot(slot))]),
    );
    return [{ set: { [copy.answer]: answer } }, flow.stop()];
  }
  flow.responds = true;
  return either(
    flow,
    flow.flag('accepted'),
    () => vanish(flow),
    () => commit(flow),
  );
}

/** An answer takes the message's place. `result` is what holds it. */
export function take(flow: SynapseFlow, result: string): Step {
  return flow.receive({
    payload: `${result}.bytes`,
    body: `${result}.body`,
    headers: `${result}.headers`,
    status: `${result}.status`,
    isResponse: 'true',
    noBody: 'null',
  });
}

/** The way back: the sequence that a `send` named, or else the out sequence. */
export function goOut(flow: SynapseFlow): Step[] {
  const { receivers, outSequence } = flow;
  const run = (mediators: () => Step[]) => [
    flow.point({ reply: 'null', isSent: 'null', receiver: 'null' }),
    ...flow.through(mediators, () => afterMediators(flow)),
  ];
  return flow.as({ phase: 'out', receivers: new Set<string>() }, () =>
    flow.bySlot(
      'receiver',
      receivers,
      (key) => run(() => namedSequence(flow, flow.at, key)),
      () => run(outSequence ?? (() => respond(flow))),
    ),
  );
}

/** A `send` does not hold up the mediators after it, so its answer is taken only when they have ended. */
export function afterMediators(flow: SynapseFlow): Step[] {
  const reply = flow.slot('reply');
  const isSent =
    reply === 'null' || flow.slot('isSent') === 'true'
      ? flow.flag('isSent')
      : binary({ code: reply }, '!=', { code: 'null' });
  return either(
    flow,
    isSent,
    () => [take(flow, reply), ...goOut(flow)],
    () => vanish(flow),
  );
}
