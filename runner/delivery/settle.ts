import type { Delivery, QueueConnector, Send } from '../connectors/queue/contract.ts';
import { routeDelayed } from './delay-lanes.ts';
import { confirmed, deliver, persist, type DeliveryContext } from './sends.ts';

/** A write that marks the message as done, such as its dedupe key. */
interface Mark {
  readonly atomicScope: object | undefined;
  write(): Promise<void>;
}

export interface Settlement {
  readonly sends: readonly Send[];
  readonly mark?: Mark | undefined;
  /** A database has committed, so the sends are retried until they are stored. */
  readonly isCommitted?: boolean;
}

/** Stores the sends, then the mark, and only then acknowledges; in one commit, as far as the connector can. */
export async function settle(
  source: QueueConnector,
  delivery: Delivery,
  { sends, mark, isCommitted = false }: Settlement,
  context: DeliveryContext,
): Promise<void> {
  // The message will run again, and send again.
  if (delivery.lost && !isCommitted && !mark) return;
  const scope = source.atomicScope;
  const marksAlong = mark !== undefined && scope !== undefined && mark.atomicScope === scope;
  // A mark that was written before its sends were stored would stop them from ever being sent.
  const goesAlong = (send: Send) =>
    scope !== undefined && send.connector.atomicScope === scope && (!mark || marksAlong);
  const along = sends.filter(goesAlong);
  if (along.length < sends.length) {
    await deliver(along.length === 0 ? sends : sends.filter((send) => !goesAlong(send)), context, isCommitted);
  }
  if (mark && !marksAlong) await persist(mark.write, context);

  const acknowledge = async () => {
    if (delivery.lost) {
      if (isCommitted && along.length > 0) await deliver(along, context, true);
      return;
    }
    const stored = delivery.acknowledge(routeDelayed(along, context.clock));
    if (along.length === 0 && !marksAlong) return stored;
    await confirmed(source, marksAlong ? Promise.all([stored, mark.write()]) : stored, context);
  };
  // With nothing left to send, the run has succeeded whatever happens to the acknowledgement.
  await (isCommitted || along.length === 0 ? persist(acknowledge, context) : acknowledge());
}
