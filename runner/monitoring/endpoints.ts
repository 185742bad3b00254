import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Registry } from 'prom-client';
import { messageOf, SetupError } from '../engine/failure.ts';

export interface Address {
  readonly host: string;
  readonly port: number;
}

/** Serves /health, /ready and /metrics on a port of their own. `obstacles` says why the runner is not ready. */
export async function serveEndpoints(
  { host, port }: Address,
  registry: Registry,
  obstacles: () => readonly string[],
): Promise<{ url: string; close(): void }> {
  const server = createServer((request, response) => {
    const path = request.url?.split('?')[0];
    if (path === '/metrics')
      return void registry.metrics().then((text) => answer(response, 200, text, registry.contentType));
    if (path === '/health') return answer(response, 200, 'alive\n');
    if (path !== '/ready') return answer(response, 404, 'Ask for /health, /ready or /metrics.\n');
    const reasons = obstacles();
    answer(response, reasons.length === 0 ? 200 : 503, `${reasons.join('\n') || 'ready'}\n`);
  });
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new SetupError(`The monitoring endpoints cannot listen on ${host}:${port}: ${messageOf(error)}`);
  });
  const url = `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  return { url, close: () => server.close().closeAllConnections() };
}

function answer(
  response: ServerResponse,
  status: number,
  text: string,
  contentType = 'text/plain; charset=utf-8',
): void {
  response.writeHead(status, { 'content-type': contentType }).end(text);
}
