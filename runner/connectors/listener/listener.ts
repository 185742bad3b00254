import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { ConnectorOf } from '../../../language/flow/connector.ts';
import { limits } from '../../../language/limits.ts';
import type { ValueObject } from '../../../language/values/value.ts';
import { messageOf, SetupError } from '../../engine/failure.ts';
import type { EncodedReply } from '../../engine/run-flow.ts';
import { addHeaders } from '../../http/headers.ts';
import { Refusal } from '../../http/refusal.ts';
import type { Connection, ConnectorContext, OpenConnector } from '../connection.ts';
import { tlsOptions } from '../tls.ts';
import { browserGuard } from './browser-guard.ts';
import { discardRest } from './request-body.ts';
import { Routes, type Route } from './routes.ts';

type Settings = ConnectorOf<'listener'>;

/** A request that has found its route. Its body has not been read. */
export interface Arrival {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  /** As they were sent. */
  readonly path: string;
  readonly query: string;
  readonly captures: ValueObject;
}

export interface ServedRoute extends Route {
  serve(arrival: Arrival): void;
}

const serverOptions = {
  // A streamed body may take any time; its reader keeps watch instead.
  requestTimeout: 0,
  headersTimeout: limits.requestHeadersTime.value,
  maxHeaderSize: limits.requestHeaders.value,
  // Longer than load balancers keep a connection, so that it is never this side that closes one as it is reused.
  keepAliveTimeout: 72_000,
};

/** How long the last responses get to leave when the listener closes. */
const farewell = 1_000;

export const open: OpenConnector<Settings, Listener> = async (settings, context) => {
  const tls = await tlsOptions(settings.tls, context);
  if (!tls) return new Listener(createServer(serverOptions), settings, context);
  const https = await import('node:https');
  const server = https.createServer({ ...serverOptions, ...tls, requestCert: tls.ca !== undefined });
  return new Listener(server, settings, context);
};

/** One port. It takes no requests until it is given routes. */
export class Listener implements Connection {
  readonly settings: Settings;
  readonly #server: Server;
  readonly #context: ConnectorContext;
  readonly #guard: ReturnType<typeof browserGuard>;
  #routes = new Routes<ServedRoute>([]);
  #closed: Promise<unknown> | undefined;

  constructor(server: Server, settings: Settings, context: ConnectorContext) {
    this.settings = settings;
    this.#server = server;
    this.#context = context;
    this.#guard = browserGuard(settings.host, settings.cors);
    const handle = this.#handle.bind(this);
    server.on('request', handle).on('checkContinue', handle);
    // Such as running out of file handles. An error in starting is reported by `serve`.
    server.on(
      'error',
      (error) => server.listening && context.log('error', `The listener \`${context.name}\`: ${error.message}`),
    );
  }

  /** Puts these routes in place of any before them, in one move. Gives the listener's URL. */
  async serve(routes: Routes<ServedRoute>): Promise<string> {
    const { host, port, tls } = this.settings;
    this.#routes = routes;
    if (!this.#server.listening) {
      this.#closed = undefined;
      await once(this.#server.listen({ host, port, backlog: 4096 }), 'listening').catch((error: unknown) => {
        throw new SetupError(`The listener \`${this.#context.name}\` cannot start: ${whyNot(error, this.settings)}`);
      });
    }
    const bound = (this.#server.address() as AddressInfo).port;
    return `${tls ? 'https' : 'http'}://${host.includes(':') ? `[${host}]` : host}:${bound}`;
  }

  /** Frees the port at once. Requests under way are still answered. */
  stop(): void {
    if (this.#server.listening) this.#closed = new Promise((resolve) => this.#server.close(resolve));
  }

  async close(): Promise<void> {
    this.stop();
    this.#server.closeIdleConnections();
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([this.#closed, new Promise((resolve) => (timer = setTimeout(resolve, farewell)))]);
    clearTimeout(timer);
    this.#server.closeAllConnections();
  }

  reply(response: ServerResponse, { status, headers, body }: EncodedReply): void {
    const all = addHeaders({}, headers);
    const data = status === 204 || status === 304 ? undefined : body?.data;
    if (data) all['Content-Type'] = body?.contentType ?? 'application/octet-stream';
    if (status !== 204 && status !== 304) all['Content-Length'] = String(data?.length ?? 0);
    if (this.#closed) all.Connection = 'close';
    response.writeHead(status, all).end(data);
    if (!response.req.readableEnded) discardRest(response.req);
  }

  /** Answers in place of a flow. */
  refuse(response: ServerResponse, error: unknown): void {
    if (!(error instanceof Refusal)) this.#context.log('error', `A request could not be served: ${messageOf(error)}`);
    const refusal =
      error instanceof Refusal ? error : new Refusal(500, 'INTERNAL_ERROR', 'The request could not be completed.');
    if (response.headersSent) response.destroy();
    else this.reply(response, refusal.toReply());
  }

  #handle(request: IncomingMessage, response: ServerResponse): void {
    try {
      if (this.#closed) throw new Refusal(503, 'UNAVAILABLE', 'The service is unavailable.');
      if (this.#guard(request, response)) return;
      const { method = 'GET', url = '/' } = request;
      const mark = url.indexOf('?');
      const path = mark < 0 ? url : url.slice(0, mark);
      const { route, captures } = this.#routes.find(method, path);
      route.serve({ request, response, path, query: mark < 0 ? '' : url.slice(mark + 1), captures });
    } catch (error) {
      this.refuse(response, error);
    }
  }
}

function whyNot(error: unknown, { host, port }: Settings): string {
  const choose = 'choose another with `--port` or its `port`.';
  switch ((error as NodeJS.ErrnoException).code) {
    case 'EADDRINUSE':
      return `port ${port} on ${host} is in use. Stop the program that has it, or ${choose}`;
    case 'EACCES':
      return `this user may not use port ${port}; ${choose}`;
    case 'EADDRNOTAVAIL':
    case 'ENOTFOUND':
      return `its \`host\`, ${host}, is not an address of this machine.`;
    default:
      return messageOf(error);
  }
}
