import type { Dispatcher } from 'undici';
import buildConnector from 'undici/lib/core/connect.js';
import Agent from 'undici/lib/dispatcher/agent.js';
import Pool from 'undici/lib/dispatcher/pool.js';
import { Bytes } from '../../../language/values/value.ts';
import { inflate, isCompressed, joined, TooLarge } from '../../codecs/inflate.ts';
import type { Cancellation } from '../../engine/cancellation.ts';
import { downstreamFailure, messageOf } from '../../engine/failure.ts';
import { compressed } from '../../http/compress.ts';
import type { TlsOptions } from '../tls.ts';
import { describeCall, type Answer, type Call } from './call.ts';

export interface TransportSettings {
  /** The one origin that is called, if there is just one. */
  readonly origin: string | undefined;
  readonly tls: TlsOptions | undefined;
  readonly maxConnections: number;
  readonly maxBodySize: number;
}

/** Only these may be sent twice without the flow saying so. */
const safeMethods = new Set(['GET', 'HEAD', 'OPTIONS']);
const errorsOfUsedSockets = new WeakSet<Error>();

/** Carries calls over kept-alive connections. */
export class Transport {
  readonly dispatcher: Dispatcher;
  readonly maxBodySize: number;

  constructor({ origin, tls, maxConnections, maxBodySize }: TransportSettings) {
    const connector = buildConnector({ ...tls, allowH2: false });
    const connect: buildConnector.connector = (target, done) =>
      connector(target, (...outcome) => {
        const [, socket] = outcome;
        socket?.on('error', (error: Error) => socket.bytesRead > 0 && errorsOfUsedSockets.add(error));
        done(...outcome);
      });
    // The step's own timeout is the only one.
    const options = { connect, connections: maxConnections, allowH2: false, headersTimeout: 0, bodyTimeout: 0 };
    this.dispatcher = origin === undefined ? new Agent(options) : new Pool(origin, options);
    this.maxBodySize = maxBodySize;
  }

  readonly send = (call: Call, cancellation: Cancellation): Promise<Answer> => {
    const body = call.body && compressed(call.body, call.headers);
    if (body instanceof Promise) return body.then((data) => this.send({ ...call, body: data }, cancellation));
    return new Promise((resolve, reject) => {
      cancellation.throwIfCancelled();
      new Exchange(this, call, cancellation, resolve, reject).dispatch();
    });
  };

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }
}

class Exchange implements Dispatcher.DispatchHandler {
  readonly #transport: Transport;
  readonly #call: Call;
  readonly #cancellation: Cancellation;
  readonly #resolve: (answer: Answer | Promise<Answer>) => void;
  readonly #reject: (error: unknown) => void;
  readonly #stopListening: () => void;
  readonly #pieces: Buffer[] = [];
  /** Set once the call is on its way. */
  #controller: Dispatcher.DispatchController | undefined;
  #status = 0;
  #headers: Answer['headers'] = {};
  #size = 0;
  #repeated = false;

  constructor(
    transport: Transport,
    call: Call,
    cancellation: Cancellation,
    resolve: (answer: Answer | Promise<Answer>) => void,
    reject: (error: unknown) => void,
  ) {
    this.#transport = transport;
    this.#call = call;
    this.#cancellation = cancellation;
    this.#resolve = resolve;
    this.#reject = reject;
    this.#stopListening = cancellation.onCancel((reason) => {
      reject(this.#controller ? reason : reason.with({ sent: false }));
      this.#controller?.abort(reason);
    });
  }

  dispatch(): void {
    const { origin, path, method, headers, body } = this.#call;
    this.#transport.dispatcher.dispatch({ origin, path, method, headers, body }, this);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller;
    // A call that timed out while it waited for a connection must never be sent.
    if (this.#cancellation.reason) controller.abort(this.#cancellation.reason);
  }

  onResponseStart(_: Dispatcher.DispatchController, status: number, headers: object): void {
    this.#status = status;
    this.#headers = headers as Answer['headers'];
  }

  onResponseData(controller: Dispatcher.DispatchController, piece: Buffer): void {
    const { maxBodySize } = this.#transport;
    if ((this.#size += piece.length) > maxBodySize) controller.abort(new TooLarge('The answer', maxBodySize));
    else this.#pieces.push(piece);
  }

  onResponseEnd(): void {
    this.#stopListening();
    const data = joined(this.#pieces);
    const encoding = this.#headers['content-encoding']?.toString();
    if (!isCompressed(encoding)) return this.#answer(data);
    inflate(data, encoding, this.#transport.maxBodySize).then(
      (inflated) => this.#answer(inflated),
      (error: unknown) => this.#fail(error),
    );
  }

  onResponseError(_: Dispatcher.DispatchController, error: Error): void {
    // A server may close an idle connection just as it is used again.
    const wasStale = this.#status === 0 && errorsOfUsedSockets.has(error) && !this.#cancellation.reason;
    if (wasStale && !this.#repeated && safeMethods.has(this.#call.method)) {
      this.#repeated = true;
      return this.dispatch();
    }
    this.#stopListening();
    this.#fail(error);
  }

  #answer(data: Buffer): void {
    const type = this.#headers['content-type'];
    const body = new Bytes(data, Array.isArray(type) ? type.at(-1) : type);
    this.#resolve({ status: this.#status, headers: this.#headers, body });
  }

  #fail(error: unknown): void {
    const detail = `${describeCall(this.#call)} failed: ${messageOf(error)}`;
    this.#reject(downstreamFailure('connection', detail, { sent: this.#controller !== undefined }));
  }
}
