import { Agent, request, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { SetupError } from '../../../engine/failure.ts';
import { basicCredentials } from '../../../http/inbound-auth.ts';
import type { Connection } from '../../connection.ts';
import { longestSilence, version, type Endpoint } from './protocol.ts';

/** The server's connections last longer, so it never closes one as it is reused. */
const idleTime = 50_000;

/** Kept-alive connections to one server, for as long as it answers. */
export class Caller implements Connection {
  /** The largest body that the server takes. */
  maxBodySize = Infinity;
  readonly #endpoint: Endpoint;
  readonly #agent: Agent;
  readonly #headers;
  readonly #lost: (cause: unknown) => void;

  private constructor(endpoint: Endpoint, agent: Agent, lost: (cause: unknown) => void) {
    this.#endpoint = endpoint;
    this.#agent = agent;
    this.#lost = lost;
    const authorization = `Basic ${basicCredentials(endpoint.username, endpoint.password)}`;
    this.#headers = { authorization, 'content-type': 'application/json' };
  }

  /** `setUp` makes the first calls. */
  static async open<T>(endpoint: Endpoint, lost: (cause: unknown) => void, setUp: (caller: Caller) => Promise<T>) {
    const { tls } = endpoint;
    const options = { keepAlive: true, noDelay: true, timeout: idleTime };
    const agent = tls ? new (await import('node:https')).Agent({ ...options, ...tls }) : new Agent(options);
    return setUp(new Caller(endpoint, agent, lost)).catch((error: unknown) => {
      agent.destroy();
      throw error;
    });
  }

  async call<Answer>(name: string, asked: object): Promise<Answer> {
    const response = await this.begin(name, asked);
    return JSON.parse(await text(response).catch(this.#fail)) as Answer;
  }

  /** Gives a successful response, with its body unread. */
  async begin(name: string, asked: object): Promise<IncomingMessage> {
    const { url, host, port, path } = this.#endpoint;
    const target = { protocol: url.protocol, host, port, path: `${path}/${version}/${name}` };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const options = {
        ...target,
        method: 'POST',
        agent: this.#agent,
        headers: this.#headers,
        timeout: longestSilence,
      };
      const outgoing = request(options, resolve).on('error', reject);
      outgoing.on('timeout', () => outgoing.destroy(new Error('it did not answer'))).end(JSON.stringify(asked));
    }).catch(this.#fail);
    const { statusCode = 0 } = response;
    if (statusCode === 200) return response;
    const said = /"message":"((?:[^"\\]|\\.){1,300})"/.exec(await text(response).catch(this.#fail))?.[1];
    if (statusCode === 401) this.#fail(new SetupError('it refused the user name or password.'));
    const error = new Error(`it answered ${statusCode}${said ? `: ${said}` : ''}`);
    if (statusCode === 400 || statusCode === 413) throw error;
    return this.#fail(error);
  }

  async close(): Promise<void> {
    this.#agent.destroy();
  }

  readonly #fail = (error: unknown): never => {
    this.#lost(error);
    throw error;
  };
}
