import { textTerm, valueOf } from '../bus/code.ts';
import { mayFailAfterWriting } from '../bus/common.ts';
import type { Element } from '../bus/element.ts';
import type { Slots } from '../bus/flow.ts';
import { ifRead, type Step } from '../bus/prune.ts';
import { withComment, type YamlFields } from '../yaml.ts';
import type { Config } from './config.ts';
import { content } from './addresses.ts';
import { SynapseFlow } from './flow.ts';
import { mediators } from './mediators.ts';
import { afterMediators, namedSequence, stillFailed } from './sequences.ts';

/** What a proxy, a resource or an inbound endpoint does with a message. */
export interface Mediation {
  readonly steps: () => Step[];
  readonly outSequence?: (() => Step[]) | undefined;
  readonly faultSequence?: (() => Step[]) | undefined;
  /** The elements in which anything unread has no counterpart, such as a security policy. */
  readonly owners?: readonly Element[];
  /** Steps to put first, for the same in an element that several flows share. */
  readonly lead?: readonly Step[];
}

export interface Start {
  readonly kind: SynapseFlow['kind'];
  readonly first?: Slots;
  /** The `onError` of the first sequence, which comes before any other handler. */
  readonly handler?: string | undefined;
  readonly remarks?: readonly (string | undefined)[];
}

/** A fault sequence that the files lack handles nothing, so the run fails. */
export function faultSequenceNamed(flow: SynapseFlow, key: string): () => Step[] {
  return () => {
    if (flow.config.find('sequence', key)) return namedSequence(flow, flow.at, key);
    flow.remark(`The fault sequence ${key} is in none of the files, so a failure stays a failure.`);
    return [flow.fail(stillFailed)];
  };
}

/** The server's `fault` sequence is nobody's choice for this flow, so it may not drop a message. */
function usualFaultSequence(flow: SynapseFlow): Step[] {
  const fault = flow.kind === 'called' ? undefined : flow.config.find('sequence', 'fault');
  const saves = fault && flow.config.reach(fault).some(({ name }) => name === 'store' || name === 'endpoint');
  const rollsBack = fault && flow.config.propertiesFrom(fault, 'SET_ROLLBACK_ONLY').length > 0;
  if (flow.kind === 'message' && !saves && !rollsBack)
    flow.remark(
      'No fault sequence keeps a message that fails, so the original dropped it. Here it goes to the dead-letter queue, after any redeliveries.',
    );
  if (!fault) return [flow.fail(stillFailed)];
  return [...(saves ? [] : [flow.point({ rollback: 'true' })]), ...namedSequence(flow, fault, 'fault')];
}

function recovery(flow: SynapseFlow, faultSequence: (() => Step[]) | undefined): Step[] {
  flow.toFailure();
  const payload = flow.config.shadow('payload');
  // A body that does not parse fails before any variable is set.
  const unparsed = flow.slot('payload') === payload ? [ifRead({ [payload]: `\${${payload} ?? request.bytes}` })] : [];
  const fresh = flow.point({ reply: 'null', isSent: 'null', noBody: 'null', status: '200' });
  const ended = (mediators: () => Step[]) => flow.through(mediators, () => afterMediators(flow));
  const steps = flow.as({ isInFault: true }, () =>
    flow.bySlot(
      'faultSequence',
      flow.faultHandlers,
      (key) => ended(faultSequenceNamed(flow, key)),
      () => ended(faultSequence ?? (() => usualFaultSequence(flow))),
    ),
  );
  return [...unparsed, fresh, ...(steps.at(-1)?.stop === stillFailed ? steps.slice(0, -1) : steps)];
}

/** Translates a mediation into the fields of a flow. */
export function assemble(
  config: Config,
  at: Element,
  head: YamlFields,
  start: Start,
  mediation: (flow: SynapseFlow) => Mediation,
): YamlFields {
  const { kind, first, handler, remarks = [] } = start;
  const messageId = config.shadow('messageId');
  const flow = new SynapseFlow(config, mediators, at, kind, {
    messageId,
    ...(handler && { faultSequence: textTerm(handler).code }),
    ...first,
  });
  config.used.add(at.read());
  for (const remark of remarks) flow.remark(remark);
  if (handler) flow.faultHandlers.add(handler);
  const { steps: mediate, outSequence, faultSequence, owners = [], lead = [] } = mediation(flow);
  flow.outSequence = outSequence;
  const identity = ifRead({ [messageId]: "${concat('urn:uuid:', uuid())}" });
  const all = flow.through(mediate, () => afterMediators(flow));
  const onError = recovery(flow, faultSequence);
  flow.toExit();
  const leftovers = owners.map((owner) => config.leftovers(owner));
  for (const { remark } of leftovers) if (remark) flow.remarks.add(remark);
  let steps = [
    ...lead,
    ...leftovers.flatMap(({ notImported }) => notImported),
    identity,
    ...(all.at(-1)?.stop === 'success' ? all.slice(0, -1) : all),
  ];
  if (kind === 'message' && JSON.stringify(onError).includes('"stop":"success"') && mayFailAfterWriting(steps))
    steps = [
      withComment(
        { transaction: 'none', steps },
        'What is sent or written before a failure stays, as in the original.',
      ),
    ];
  const status = flow.slot('status');
  const response =
    kind === 'http'
      ? { status: status === '200' ? undefined : valueOf(status), ...content(flow) }
      : flow.responds
        ? content(flow)
        : undefined;
  const description = at.child('description')?.text.replace(/\s+/g, ' ') || undefined;
  return withComment(
    flow.finish({ description, ...head }, steps, onError, response),
    [`From ${at.place}.`, ...flow.remarks].join('\n'),
  );
}
