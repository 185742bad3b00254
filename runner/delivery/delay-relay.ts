import type { Connection } from '../connectors/connection.ts';
import type { Delivery, QueueConnector } from '../connectors/queue/contract.ts';
import { Cancellation } from '../engine/cancellation.ts';
import { sleep } from '../engine/clock.ts';
import { messageOf, unavailable } from '../engine/failure.ts';
import type { Runtime } from '../engine/runtime.ts';
import { lanes, readTicket } from './delay-lanes.ts';
import { deadLetterOf } from './letters.ts';
import { persist, type DeliveryContext } from './sends.ts';
import { settle } from './settle.ts';

const held = 200;
const pauseAfterFailure = 15_000;

/** Moves the messages in a connector's delay lanes on, as their time comes. */
export async function relayDelayed(connector: QueueConnector, { clock, log }: Runtime): Promise<Connection> {
  const context = { cancellation: new Cancellation(), clock, log };
  const consumers = await Promise.all(
    lanes.map(({ queue }) =>
      // Only closing ends it early, which leaves the message in its lane.
      connector.consume({ queue, prefetch: held, concurrency: held }, (delivery) => {
        void Promise.allSettled([moveOn(connector, queue, delivery, context)]);
      }),
    ),
  );
  return {
    async close() {
      context.cancellation.cancel(unavailable('The runner is stopping.'));
      await Promise.all(consumers.map((consumer) => consumer.close()));
    },
  };
}

async function moveOn(connector: QueueConnector, lane: string, delivery: Delivery, context: DeliveryContext) {
  const { clock, cancellation, log } = context;
  const read = readTicket(delivery.message);
  const message = read?.message ?? deadLetterOf(delivery.message, lane, 0, 'It does not say where it is going.');
  const { to, due, leaves } =
    read?.ticket ?? ({ to: { kind: 'queue', name: `${lane}.dlq` }, due: 0, leaves: 0 } as const);
  const sendOn = (when: number) =>
    settle(connector, delivery, { sends: [{ connector, to, message, due: when }] }, context);
  // A timer may fire a moment early.
  while (leaves > clock.now()) await sleep(clock, leaves - clock.now(), cancellation);
  try {
    await sendOn(due);
  } catch (error) {
    if (cancellation.reason || delivery.lost) return;
    // It goes to the back, so that one bad destination cannot hold up the lane.
    log('warn', `The delayed message ${message.id} waits longer: ${messageOf(error)}`);
    await persist(() => sendOn(Math.max(due, clock.now() + pauseAfterFailure)), context);
  }
}
