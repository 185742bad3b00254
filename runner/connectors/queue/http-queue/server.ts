import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { FormatError } from '../../../../language/formats/error.ts';
import { TooLarge } from '../../../codecs/inflate.ts';
import { messageOf, SetupError } from '../../../engine/failure.ts';
import { basicCheck } from '../../../http/inbound-auth.ts';
import { Refusal } from '../../../http/refusal.ts';
import type { ConnectorContext } from '../../connection.ts';
import { discardRest, readBody } from '../../listener/request-body.ts';
import type { QueueConnector } from '../contract.ts';
import { Broker } from '../embedded/broker.ts';
import { Embedded } from '../embedded/connector.ts';
import { Store } from '../embedded/store.ts';
import { Calls, type Asked } from './calls.ts';
import { version, type Endpoint } from './protocol.ts';

/** Room in a call for base64, and for what goes with the bodies. */
const callSize = (maxBodySize: number) => 2 * maxBodySize + 4 * 2 ** 20;

export async function openServer(
  endpoint: Endpoint,
  maxBodySize: number,
  context: ConnectorContext,
): Promise<QueueConnector> {
  const { tls } = endpoint;
  if (tls && !tls.cert)
    throw new SetupError(`To serve https, the connector \`${context.name}\` needs \`tls.cert\` and \`tls.key\`.`);
  // Longer than a client keeps a connection, so that it is never this side that closes one as it is reused.
  const options = { keepAliveTimeout: 72_000 };
  const server = tls
    ? (await import('node:https')).createServer({ ...options, ...tls, requestCert: tls.ca !== undefined })
    : createServer(options);
  return new QueueServer(server, endpoint, maxBodySize, context, Broker.of(await Store.open(context), context.log));
}

/** Embedded queues that other runners can reach. */
class QueueServer extends Embedded {
  readonly #server: Server;
  readonly #endpoint: Endpoint;
  readonly #context: ConnectorContext;
  readonly #maxCallSize: number;
  readonly #calls: Calls;
  readonly #checkCaller;

  constructor(server: Server, endpoint: Endpoint, maxBodySize: number, context: ConnectorContext, broker: Broker) {
    super(context.name, broker);
    this.#server = server;
    this.#endpoint = endpoint;
    this.#context = context;
    this.#maxCallSize = callSize(maxBodySize);
    this.#calls = new Calls(this, maxBodySize);
    this.#checkCaller = basicCheck(endpoint.username, endpoint.password, context.secrets);
    server.on('request', this.#handle).on('checkContinue', this.#handle);
    server.on('error', (error) => server.listening && context.log('error', `Connector ${this.name}: ${error.message}`));
  }

  async serve(): Promise<void> {
    const { host, port, url } = this.#endpoint;
    if (this.#server.listening) return;
    await once(this.#server.listen({ host, port }), 'listening').catch((error: unknown) => {
      throw new SetupError(`Connector ${this.name} cannot listen on ${url.host}: ${messageOf(error)}`);
    });
    this.#context.log('info', `Connector ${this.name} serves its queues at ${url.origin}${this.#endpoint.path}.`);
  }

  stopServing(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  override async close(): Promise<void> {
    this.stopServing();
    await Promise.all(this.#calls.endings);
    await super.close();
  }

  readonly #handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    try {
      this.#checkCaller(request.headers);
      const answer = await this.#calls.answer(this.#nameOf(request), await this.#read(request, response), response);
      if (answer) response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
    } catch (error) {
      if (response.headersSent) return void response.destroy();
      const { status, headers, body } = this.#refusalFor(error).toReply();
      response.writeHead(status, { ...headers, 'content-type': 'application/json' }).end(body?.data);
      discardRest(request);
    }
  };

  #nameOf({ url = '', method, headers }: IncomingMessage): string {
    const prefix = `${this.#endpoint.path}/${version}/`;
    if (!url.startsWith(prefix)) throw new Refusal(404, 'NOT_FOUND', `The queues are served at ${prefix}.`);
    if (method !== 'POST') throw new Refusal(405, 'METHOD_NOT_ALLOWED', 'Each call is a POST.', { allow: 'POST' });
    // A web page cannot send this type without leave, even from a browser that remembers the password.
    if (!headers['content-type']?.startsWith('application/json')) {
      throw new Refusal(415, 'INVALID_REQUEST', 'The Content-Type must be application/json.');
    }
    return url.slice(prefix.length);
  }

  async #read(request: IncomingMessage, response: ServerResponse): Promise<Asked> {
    const { data } = await readBody(request, response, this.#maxCallSize);
    return Object(JSON.parse(data.toString())) as Asked;
  }

  #refusalFor(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    if (error instanceof FormatError || error instanceof SyntaxError) {
      return new Refusal(error instanceof TooLarge ? 413 : 400, 'INVALID_REQUEST', messageOf(error));
    }
    this.#context.log('error', `Connector ${this.name} could not serve a client: ${messageOf(error)}`);
    return new Refusal(503, 'UNAVAILABLE', 'The queues are unavailable.');
  }
}
