import type { Delivery, Message, QueueConnector, Send } from '../connectors/queue/contract.ts';
import { confirmed, deliver } from '../delivery/sends.ts';
import type { Cancellation } from '../engine/cancellation.ts';
import { compileQueueName } from './queue-name.ts';
import type { Wire, Wiring } from './wiring.ts';

/** Stores a batch in every target, and only then removes it from the source. */
export type Move = (batch: readonly Delivery[], closing: Cancellation) => Promise<void>;

export async function compileMove(
  wiring: Wiring,
  source: Wire,
  from: QueueConnector,
  wires: readonly Wire[],
): Promise<Move> {
  const { generation, estate, network } = wiring;
  const { clock, log, observer } = generation.runtime;
  const context = { cancellation: generation.cancellation, clock, log };
  const targets = await Promise.all(
    wires.map(async (wire) => ({
      connector: await generation.connector('queue', wire.connector),
      nameOf: compileQueueName(wire.link, estate),
    })),
  );
  const crosses = [source, ...wires].flatMap((wire) => wire.crosses);
  const waypoints = [source.link.item, source.link.to!, ...wires.map(({ link }) => link.item)];
  const isAlong = ({ connector }: Send) => from.atomicScope !== undefined && connector.atomicScope === from.atomicScope;
  const sendsOf = (message: Message): Send[] =>
    targets.map(({ connector, nameOf }) => ({
      connector,
      message,
      to: { kind: 'queue', name: nameOf((name) => headerOf(message, name)) },
    }));

  const move = async (batch: readonly Delivery[], closing: Cancellation) => {
    network.require(crosses);
    if (observer?.passing) {
      for (const { message } of batch)
        for (const item of waypoints) await closing.race(Promise.resolve(wiring.passing(item, message)));
    }
    const sends = batch.map(({ message }) => sendsOf(message));
    const apart = sends.flat().filter((send) => !isAlong(send));
    if (apart.length > 0) await deliver(apart, context, false);
    await confirmed(
      from,
      Promise.all(batch.map((delivery, index) => delivery.acknowledge(sends[index]!.filter(isAlong)))),
      context,
    );
    return sends.flat();
  };

  const { id } = source.link.to!;
  return async (batch, closing) => {
    try {
      const sent = await move(batch, closing);
      observer?.forwarded?.(id, batch.length, sent);
    } catch (error) {
      if (!closing.reason) observer?.forwarded?.(id, 0, []);
      throw error;
    }
  };
}

/** A connector has no flow to give it `variables`, so they come from the message's headers. */
function headerOf({ headers }: Message, name: string): string | undefined {
  return Object.entries(headers).find(([each]) => each.toLowerCase() === name.toLowerCase())?.[1];
}
