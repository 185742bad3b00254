import { describeCall, type Call } from '../connectors/http/call.ts';
import type { Destination, Message, QueueConnector, Send } from '../connectors/queue/contract.ts';
import { downstreamFailure } from '../engine/failure.ts';
import { withDefaults } from '../http/headers.ts';
import { addAction, type Endpoint } from '../steps/http-request.ts';
import { pathAndQuery } from '../steps/http-target.ts';
import type { Route } from '../steps/publish.ts';
import type { Outlet } from './output.ts';
import { mappedService } from './service.ts';

/** Makes a mapped web service take messages as a queue does, so that a transaction holds them back until it commits. */
export async function postingRoute(outlet: Outlet): Promise<Route | undefined> {
  const { generation } = outlet.wiring;
  const service = generation.estateOptions.isTest ? undefined : await mappedService(outlet);
  if (!service) return undefined;
  const { client, endpointOf } = service;
  const name = outlet.wire.link.to!.id;
  const endpoints = new WeakMap<Destination, Endpoint>();

  async function send(sends: readonly Send[]): Promise<void> {
    for (const { to, message } of sends) {
      const call = callFor(message, endpoints.get(to)!, client.headers);
      const { status } = await client.send(call, generation.cancellation);
      if (status >= 300)
        throw downstreamFailure('status', `${describeCall(call)} answered ${status}.`, { answered: status });
    }
  }

  return {
    connector: sendOnly(name, send),
    destinationOf(frame) {
      const to: Destination = { kind: 'queue', name };
      endpoints.set(to, endpointOf(frame));
      return to;
    },
  };
}

function callFor(
  { body, contentType, headers: own }: Message,
  { target, method, action, headers: fixed }: Endpoint,
  common: Call['headers'],
): Call {
  const sent = {
    ...(contentType && { 'Content-Type': contentType }),
    ...(target.authorization && { Authorization: target.authorization }),
  };
  const headers = withDefaults({ ...own, ...sent }, withDefaults(fixed, common));
  if (action !== undefined) addAction(headers, action, contentType);
  return {
    method: method ?? 'POST',
    origin: target.origin,
    path: pathAndQuery(target, ''),
    headers,
    body: Buffer.from(body),
  };
}

function sendOnly(name: string, send: QueueConnector['send']): QueueConnector {
  const refuse = () =>
    Promise.reject(
      new Error(
        `${name} is a web service, so it cannot delay messages or be read. To get its answer, use an \`http\` step.`,
      ),
    );
  return { name, send, prepare: refuse, consume: refuse, list: async () => [], close: async () => undefined };
}
