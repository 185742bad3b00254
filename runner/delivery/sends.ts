import { formatDuration } from '../../language/flow/quantities.ts';
import { limits } from '../../language/limits.ts';
import { NotSent, type QueueConnector, type Send } from '../connectors/queue/contract.ts';
import type { Cancellation } from '../engine/cancellation.ts';
import { sleep, type Clock } from '../engine/clock.ts';
import { downstreamFailure, Failure, messageOf, timedOut } from '../engine/failure.ts';
import type { Log } from '../engine/log.ts';
import { routeDelayed } from './delay-lanes.ts';

export type { Send };

export interface DeliveryContext {
  readonly cancellation: Cancellation;
  readonly clock: Clock;
  readonly log: Log;
}

const confirmTimeout = limits.confirmTime.value;
const firstPause = 250;
const longestPause = 10_000;

/** Resolves when all are stored. Once a database has committed, there is no way back, so it keeps trying. */
export async function deliver(sends: readonly Send[], context: DeliveryContext, afterCommit: boolean): Promise<void> {
  const groups = Map.groupBy(sends, ({ connector }) => connector.atomicScope ?? connector);
  const stored = [...groups.values()].map((group) => {
    const { connector } = group[0]!;
    const store = () => confirmed(connector, connector.send(routeDelayed(group, context.clock)), context);
    return afterCommit ? persist(store, context) : store();
  });
  await (stored.length === 1 ? stored[0] : Promise.all(stored));
}

/** Fails now, while the run can still be undone, for a send that is to be held but could never be stored. */
export function vetted(send: Send): Send {
  try {
    return send.connector.vet?.(send) ?? send;
  } catch (error) {
    throw sendFailure(send.connector, error);
  }
}

/** Waits for a connector to store something, and words whatever goes wrong as a failure. */
export function confirmed(connector: QueueConnector, work: Promise<unknown>, context: DeliveryContext): Promise<void> {
  return new Promise((resolve, reject) => {
    const end = (failure?: Failure) => {
      stopTimer?.();
      stopListening?.();
      if (failure) reject(failure);
      else resolve();
    };
    const stopTimer = connector.isSlow
      ? undefined
      : context.clock.after(confirmTimeout, () =>
          end(
            timedOut(`Connector ${connector.name} did not confirm a message within ${formatDuration(confirmTimeout)}.`),
          ),
        );
    let stopListening: (() => void) | undefined = undefined;
    stopListening = context.cancellation.onCancel(end);
    work.then(
      () => end(),
      (error) => end(sendFailure(connector, error)),
    );
  });
}

function sendFailure(connector: QueueConnector, error: unknown): Failure {
  if (error instanceof Failure) return error;
  const detail = `Connector ${connector.name} could not store a message: ${messageOf(error)}`;
  return downstreamFailure('connection', detail, { sent: !(error instanceof NotSent) });
}

/** Repeats work until it succeeds or is cancelled. */
export async function persist(work: () => Promise<void>, { cancellation, clock, log }: DeliveryContext): Promise<void> {
  for (let pause = firstPause; ; pause = Math.min(pause * 2, longestPause)) {
    try {
      return await work();
    } catch (error) {
      cancellation.throwIfCancelled();
      if (pause === firstPause) log('warn', `${messageOf(error)} (trying again until it works)`);
      await sleep(clock, pause, cancellation);
    }
  }
}
