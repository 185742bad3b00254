import { randomUUID } from 'node:crypto';
import { isSecretName } from '../../language/flow/secret-name.ts';
import { noBytes } from '../codecs/encode.ts';
import type { Answer, Call } from '../connectors/http/call.ts';
import type { HttpClient } from '../connectors/http/client.ts';
import type { Message } from '../connectors/queue/contract.ts';
import { messageHeaders } from '../delivery/headers.ts';
import { deliver } from '../delivery/sends.ts';
import { repliesOf } from '../delivery/services.ts';
import type { CompileWork } from '../engine/step-work.ts';
import { withDefaults } from '../http/headers.ts';
import { compileCall } from '../steps/http.ts';
import { asAnswer } from '../steps/publish.ts';
import { compileEndpoint, contentTypeOf } from './endpoint.ts';
import { compileOutput, type Outlet } from './output.ts';
import { mappedService, type Service } from './service.ts';

export const compile: CompileWork<'http'> = (fields, context, step) =>
  compileOutput(fields, context, async (outlet) => {
    const { wiring, wire } = outlet;
    const { client, endpointOf } = (await mappedService(outlet)) ?? (await simulatedService(outlet));
    const contentType = contentTypeOf(outlet);
    const send: HttpClient['send'] = async (call, cancellation) => {
      wiring.network.require(wire.crosses);
      if (context.runtime.observer?.passing) await wiring.passing(wire.link.item, messageOf(call));
      return client.send(call, cancellation);
    };
    const headers = withDefaults(client.headers, contentType ? { 'Content-Type': contentType } : {});
    return compileCall(fields, context, step, { ...client, headers, send }, endpointOf);
  });

const accepted: Answer = { status: 202, headers: {}, body: noBytes };
const nowhere = new URL('http://simulated.invalid');

/** A flow on an input that the service leads to answers for it. With none, calls gather on the service's queue. */
async function simulatedService(outlet: Outlet): Promise<Service> {
  const { generation } = outlet.wiring;
  const { clock, log } = generation.runtime;
  const { id } = outlet.wire.link.to!;
  const connector = await generation.connector('queue', outlet.wire.connector);
  const replies = isServed(outlet) ? await repliesOf(generation, connector) : undefined;
  let hasWarned = false;

  const send: HttpClient['send'] = async (call, cancellation) => {
    const sent = { connector, to: { kind: 'queue', name: id }, message: messageOf(call) } as const;
    if (replies) return asAnswer(await replies.ask(sent, { cancellation, clock, log })) as Answer;
    if (!hasWarned)
      log(
        'warn',
        `${id} is simulated: it keeps each call on a queue, and answers 202. To call it, map it under \`enactor.providers\`.`,
      );
    hasWarned = true;
    await deliver([sent], { cancellation, clock, log }, false);
    return accepted;
  };
  return {
    client: { base: nowhere, headers: {}, send, close: async () => undefined },
    endpointOf: compileEndpoint(outlet, nowhere),
  };
}

function isServed({ wiring, wire }: Outlet): boolean {
  const links = wiring.estate.linksAt(wire.link.to!).filter(({ kind }) => kind === 'serve');
  const inputs = [...wiring.generation.project.flows.values()].flatMap((flow) =>
    flow.exclude ? [] : (flow.trigger?.input ?? []),
  );
  return wiring
    .wiresOf(links)
    .some(({ link }) => inputs.some(({ application, name }) => application === link.to!.id && name === link.port));
}

/** A queue is no place for credentials. */
function messageOf({ headers, body }: Call): Message {
  const { 'Content-Type': contentType, ...others } = messageHeaders(headers);
  const kept = Object.entries(others).filter(([name]) => !isSecretName(name));
  return { id: randomUUID(), body: body ?? noBytes.data, contentType, headers: Object.fromEntries(kept) };
}
