import { once } from 'node:events';
import { createServer, request as plainRequest, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import { request as secureRequest, type RequestOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { Runner, type RunnerOptions } from '../../runner/host/runner.ts';
import { temporaryFolder, type Files } from './temporary.ts';

const closers: (() => unknown)[] = [];

/** Stops every runner and back end that was started here. For `after` or `afterEach`. */
export async function closeAll(): Promise<void> {
  for (const close of closers.splice(0).reverse()) await close();
}

export interface Received {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly data: Buffer;
  readonly text: string;
}

type Sending = RequestOptions & { body?: string | Uint8Array; type?: string; json?: unknown };

/** Starts a request whose body the caller writes. The path is sent exactly as it is given. */
export function begin(url: string, path: string, { type, ...options }: Sending = {}) {
  const headers = { ...(type && { 'content-type': type }), ...options.headers };
  const start = url.startsWith('https') ? secureRequest : plainRequest;
  const request = start(url, { method: 'POST', agent: false, ...options, path, headers });
  const received = once(request, 'response').then(async ([response]): Promise<Received> => {
    const data = await buffer(response);
    return { status: response.statusCode, headers: response.headers, data, text: data.toString() };
  });
  request.on('error', () => {});
  return { request, received };
}

/** Runs a flow file in this process, on a free port. */
export async function serve(flows: string, files: Files = {}, options: Partial<RunnerOptions> = {}) {
  const folder = temporaryFolder({ 'millrace.yaml': 'name: test', 'test.flow.yaml': flows, ...files });
  const log: string[] = [];
  const runner = new Runner({ path: folder, port: 0, sink: ({ message }) => log.push(message), ...options });
  closers.push(() => runner.stop(false));
  const urls = await runner.start();
  const [url] = urls;
  function send(path: string, { json, body = JSON.stringify(json), ...sending }: Sending = {}, to = url) {
    const type = json === undefined ? undefined : 'application/json';
    const { request, received } = begin(to, path, { method: body === undefined ? 'GET' : 'POST', type, ...sending });
    request.end(body);
    return received;
  }
  return { runner, folder, url, urls, log, send };
}

export interface Call {
  readonly method: string;
  readonly url: string;
  readonly headers: IncomingHttpHeaders;
  readonly data: Buffer;
  readonly text: string;
}

/** A service that keeps its calls. Unless `answer` ends or holds the response itself, what it gives is sent as JSON. */
export async function backEnd(answer: (call: Call, response: ServerResponse) => unknown = () => ({})) {
  const calls: Call[] = [];
  const server = createServer(async (request, response) => {
    const data = await buffer(request);
    const call = { method: request.method, url: request.url, headers: request.headers, data, text: data.toString() };
    calls.push(call);
    const value = await answer(call, response);
    if (value === undefined || response.headersSent) return;
    response.setHeader('content-type', 'application/json').end(JSON.stringify(value));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closers.push(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, calls, server };
}

export function errorOf({ status, text }: Received): string {
  const { code, message } = JSON.parse(text).error;
  return `${status} ${code} ${message}`;
}
