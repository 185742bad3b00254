import { setTimeout as pause } from 'node:timers/promises';
import type { GetMessage } from 'amqplib';
import type { Delivery, Message } from '../contract.ts';
import { Inbox, Received } from './received.ts';
import type { Session } from './session.ts';

/** Gives false once it has seen enough. The message is held until the work given to `waitFor` has ended. */
export type Visit = (delivery: Delivery, waitFor: (work: Promise<void>) => void) => boolean;

const takenAtOnce = 200;
/** Half of the returns after which RabbitMQ 4 drops a message from a quorum queue, unless that has no limit. */
const mostReturns = 10;

/** AMQP cannot browse, so this holds each waiting message in turn. Closing the channel gives them back. */
export async function scan(
  session: Session,
  queue: string,
  visit: Visit,
  sendBack: (message: Message) => Promise<void>,
) {
  const depth = (await session.depth(queue)) ?? 0;
  if (depth === 0) return;
  const left = await session.withChannel(async (channel) => {
    const held = new Inbox(channel);
    const underWay: Promise<PromiseSettledResult<void>[]>[] = [];
    const finish = async () => {
      for (const outcome of (await Promise.all(underWay.splice(0))).flat()) {
        if (outcome.status === 'rejected') throw outcome.reason;
      }
    };
    const worn: Received[] = [];
    for (let unseen = depth, raw: GetMessage | false; unseen > 0 && (raw = await channel.get(queue)); unseen--) {
      const delivery = new Received(held, raw, false);
      if (raw.properties.headers?.['x-delivery-count'] >= mostReturns) worn.push(delivery);
      if (!visit(delivery, (work) => void underWay.push(Promise.allSettled([work])))) break;
      if (underWay.length === takenAtOnce) await finish();
    }
    await finish();
    // Looking counts as a return. A fresh copy starts again from none.
    for (const delivery of worn.filter(({ isAcknowledged }) => !isAcknowledged)) {
      await sendBack(delivery.message);
      await delivery.acknowledge();
    }
    return depth - held.acknowledged;
  });
  await whenBack(session, queue, left);
}

/** A quorum queue gets its messages back a moment after the channel has closed. The wait is short, since a consumer may take them. */
function whenBack(session: Session, queue: string, depth: number): Promise<void> {
  return session.withChannel(async (channel) => {
    for (let tries = 0; tries < 50; tries++, await pause(10)) {
      if ((await channel.checkQueue(queue)).messageCount >= depth) return;
    }
  });
}
