import type { Options } from '../connectors/queue/contract.ts';
import { resolveAddress } from '../delivery/address.ts';
import type { CompileWork } from '../engine/step-work.ts';
import { compileSend, type Route } from '../steps/publish.ts';
import { compileOutput, type Outlet } from './output.ts';
import { compileQueueName } from './queue-name.ts';

export const compile: CompileWork<'publish'> = (fields, context, step) =>
  compileOutput(fields, context, async (outlet) => {
    const { wiring, wire } = outlet;
    const { options } = resolveAddress(fields, context.generation.project.folder);
    const posting = wire.link.kind === 'call' ? await (await import('./posting.ts')).postingRoute(outlet) : undefined;
    return compileSend(fields, context, step, {
      ...(posting ?? (await queueRoute(outlet, options))),
      leaving(message) {
        wiring.network.require(wire.crosses);
        return wiring.passing(wire.link.item, message);
      },
    });
  });

async function queueRoute({ wiring, wire, variablesOf }: Outlet, options: Options | undefined): Promise<Route> {
  const nameOf = compileQueueName(wire.link, wiring.estate);
  return {
    connector: await wiring.generation.connector('queue', wire.connector),
    destinationOf: (frame) => ({ kind: 'queue', name: nameOf(variablesOf(frame)), options }),
  };
}
