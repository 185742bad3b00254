import type { HttpTrigger } from '../../language/flow/triggers/http.ts';
import { FormatError } from '../../language/formats/error.ts';
import { Bytes } from '../../language/values/value.ts';
import { TooLarge } from '../codecs/inflate.ts';
import type { Arrival, Listener, ServedRoute } from '../connectors/listener/listener.ts';
import { readBody, streamBody } from '../connectors/listener/request-body.ts';
import { Routes } from '../connectors/listener/routes.ts';
import type { CompiledFlow } from '../engine/compile-flow.ts';
import { Failure, SetupError } from '../engine/failure.ts';
import { compressed } from '../http/compress.ts';
import type { CheckCaller } from '../http/inbound-auth.ts';
import { Refusal } from '../http/refusal.ts';
import { streamsBody } from '../engine/streams-body.ts';
import { HttpRequest } from './http-request.ts';
import { httpRunner } from './http-run.ts';
import type { PrepareTriggers } from './triggers.ts';

export const prepare: PrepareTriggers = async (flows, generation) => {
  const routesOf = new Map<Listener, ServedRoute[]>();
  for (const flow of flows) {
    const trigger = flow.model.trigger?.http;
    // A faulty flow's fault may be that it names no listener.
    if (!trigger || generation.project.connectors.get(trigger.connector)?.type !== 'listener') continue;
    const listener = await generation.connector('listener', trigger.connector);
    routesOf.set(listener, [...(routesOf.get(listener) ?? []), await routeTo(flow, trigger, listener)]);
  }
  const served = [...routesOf].map(([listener, all]) => ({
    listener,
    routes: new Routes(all, listener.settings.path),
  }));
  return {
    open: () => Promise.all(served.map(({ listener, routes }) => listener.serve(routes))),
    async close(successor) {
      for (const { listener } of served) if (!successor?.uses(listener)) listener.stop();
    },
  };
};

async function routeTo(flow: CompiledFlow, trigger: HttpTrigger, listener: Listener): Promise<ServedRoute> {
  const { generation, runtime } = flow.context;
  const { maxBodySize } = listener.settings;
  const isStreamed = streamsBody(flow);
  const run = await httpRunner(flow);
  const checkCaller = await callerCheck(flow, trigger, listener);

  async function answer(arrival: Arrival): Promise<void> {
    const { request: message, response } = arrival;
    try {
      const request = new HttpRequest(arrival, trigger, runtime.clock.now());
      if (checkCaller) request.auth = await checkCaller(message.headers, request.query);
      if (isStreamed) {
        const contentType = message.headers['content-type'];
        request.stream = {
          pieces: streamBody(message, response),
          contentType,
          options: trigger,
          maxItemSize: maxBodySize,
        };
      } else {
        const body = readBody(message, response, maxBodySize);
        request.bytes = body instanceof Promise ? await generation.cancellation.race(body) : body;
      }
      const { reply } = await run(request);
      const data = reply.body && compressed(reply.body.data, reply.headers);
      listener.reply(
        response,
        data instanceof Promise ? { ...reply, body: new Bytes(await data, reply.body?.contentType) } : reply,
      );
    } catch (error) {
      const refusal = refusalFor(error);
      if (refusal) runtime.log('warn', `Refused ${message.method} ${arrival.path}: ${refusal.message}`);
      listener.refuse(response, refusal ?? error);
    }
  }

  // Tracked from the start, so that a reload waits for a body that is still on its way.
  return { method: trigger.method, path: trigger.path, serve: (arrival) => void generation.track(answer(arrival)) };
}

async function callerCheck(
  flow: CompiledFlow,
  trigger: HttpTrigger,
  listener: Listener,
): Promise<CheckCaller | undefined> {
  const { generation, runtime } = flow.context;
  const name = trigger.auth ?? listener.settings.auth;
  if (name === undefined || name === 'none' || flow.isFaulty) return undefined;
  const auth = generation.auth(name);
  if (!auth) throw new SetupError(`There is no auth named ${name}.`);
  const { inboundAuth } = await import('../http/inbound-auth.ts');
  return inboundAuth(auth, { ...runtime, projectFolder: generation.project.folder });
}

function refusalFor(error: unknown): Refusal | undefined {
  if (error instanceof Refusal) return error;
  if (error instanceof FormatError)
    return new Refusal(error instanceof TooLarge ? 413 : 400, 'INVALID_REQUEST', error.message);
  return error instanceof Failure ? new Refusal(error.facts.status, error.facts.code, error.facts.message) : undefined;
}
