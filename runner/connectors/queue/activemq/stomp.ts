import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { Parser } from '@stomp/stompjs';
import { SetupError } from '../../../engine/failure.ts';
import { gatherWrites } from '../gather-writes.ts';
import type { ServerAddress } from '../server-address.ts';

// The library's own client is made for WebSockets, and its frames trim headers and misread `\\n`. So only its parser is used.

export type Headers = Readonly<Record<string, string | undefined>>;

export interface Frame {
  readonly headers: Headers;
  readonly body: Uint8Array;
}

/** The broker answered a frame with an error. */
export class Refused extends Error {}

const heartbeat = 10_000;
const escapes: Record<string, string> = { '\\': '\\\\', '\r': '\\r', '\n': '\\n', ':': '\\c' };
const unescapes = Object.fromEntries(Object.entries(escapes).map(([plain, escaped]) => [escaped, plain]));
const escape = (text: string) => text.replace(/[\\\r\n:]/g, (plain) => escapes[plain]!);
const unescape = (text: string) => text.replace(/\\[\\rnc]/g, (escaped) => unescapes[escaped]!);

/** A STOMP 1.2 connection. */
export class Stomp {
  isOpen = true;
  readonly #socket: Socket;
  readonly #lost: (cause: unknown) => void;
  readonly #receipts = new Map<string, PromiseWithResolvers<void>>();
  readonly #subscriptions = new Map<string, (frame: Frame) => void>();
  readonly #connected = Promise.withResolvers<void>();
  #beating: NodeJS.Timeout | undefined;
  #heardAt = performance.now();
  #count = 0;

  static async open(address: ServerAddress, clientId: string | undefined, lost: (cause: unknown) => void) {
    const stomp = new Stomp(address, lost);
    // The broker closes a connection whose beat is at all late, so we promise less than we do.
    stomp.write('CONNECT', {
      'accept-version': '1.2',
      host: address.host,
      login: address.username,
      passcode: address.password,
      'client-id': clientId,
      'heart-beat': `${heartbeat * 6},${heartbeat}`,
    });
    await stomp.#connected.promise;
    return stomp;
  }

  private constructor({ host, port, tls }: ServerAddress, lost: (cause: unknown) => void) {
    this.#lost = lost;
    const socket = tls
      ? connectTls({ host, port, ...tls, ...(!isIP(host) && { servername: host }) })
      : connect({ host, port });
    gatherWrites(socket);
    this.#socket = socket.setNoDelay(true).setTimeout(10_000, () => this.abandon(new Error('it did not answer')));
    const parser = new Parser(
      ({ command, headers, binaryBody = new Uint8Array() }) => {
        // Of a repeated header, the first counts.
        const entries = headers.toReversed().map(([name, value]) => [unescape(name), unescape(value)]);
        this.#take(command, { headers: Object.fromEntries(entries), body: Buffer.from(binaryBody.buffer) });
      },
      () => {},
    );
    socket.once('data', (greeting: Buffer) => {
      if (greeting.toString('latin1', 5, 13) !== 'ActiveMQ') return;
      this.abandon(new SetupError("that port speaks OpenWire. Use the broker's STOMP port, which is usually 61613."));
    });
    socket.on('data', (chunk: Buffer) => {
      this.#heardAt = performance.now();
      if (this.isOpen) parser.parseChunk(chunk as unknown as ArrayBuffer);
      // The broker holds a small frame back until TCP has acknowledged the last, which takes 40 ms unless we send something.
      if (this.isOpen && this.#beating && chunk.length > 1) socket.write('\n');
    });
    // An OpenWire port often hangs up before its greeting has left.
    const hungUp = () =>
      new Error(this.#beating ? 'it was closed' : 'it hung up; check that the port speaks STOMP, not OpenWire');
    socket.on('error', (error: NodeJS.ErrnoException) => this.abandon(error.code === 'ECONNRESET' ? hungUp() : error));
    socket.on('close', () => this.abandon(hungUp()));
  }

  nextId(): string {
    return String(++this.#count);
  }

  write(command: string, headers: Headers, body?: Uint8Array): void {
    if (!this.isOpen) throw new Error('the connection to ActiveMQ was lost');
    let head = `${command}\n`;
    for (const [name, value] of Object.entries(headers)) {
      if (value !== undefined) head += `${escape(name)}:${escape(value)}\n`;
    }
    const socket = this.#socket;
    socket.write(`${head}\n`);
    if (body) socket.write(body);
    socket.write('\0');
  }

  /** Resolves when the broker has dealt with the frame. */
  async request(command: string, headers: Headers, body?: Uint8Array): Promise<void> {
    const receipt = this.nextId();
    this.write(command, { ...headers, receipt }, body);
    const answer = Promise.withResolvers<void>();
    this.#receipts.set(receipt, answer);
    return answer.promise;
  }

  subscribe(headers: Headers, receive: (frame: Frame) => void): Promise<void> {
    const id = this.nextId();
    this.#subscriptions.set(id, receive);
    return this.request('SUBSCRIBE', { id, ...headers });
  }

  /** The broker takes back whatever has not been acknowledged. */
  async close(): Promise<void> {
    if (!this.isOpen) return;
    this.#subscriptions.clear();
    const timer = setTimeout(() => this.abandon(new Error('it was closed')), 1000);
    await Promise.allSettled([this.request('DISCONNECT', {})]);
    clearTimeout(timer);
    this.abandon(new Error('it was closed'));
  }

  #take(command: string | undefined, frame: Frame): void {
    const { headers } = frame;
    if (command === 'MESSAGE') return this.#subscriptions.get(headers.subscription ?? '')?.(frame);
    if (command === 'CONNECTED') return this.#start(Number.parseInt(headers['heart-beat'] ?? '0'));
    const receipt = headers['receipt-id'] ?? '';
    const waiting = this.#receipts.get(receipt);
    this.#receipts.delete(receipt);
    if (command === 'RECEIPT') return waiting?.resolve();
    const message = headers.message ?? 'it sent an error';
    if (waiting) waiting.reject(new Refused(message));
    else if (/password is invalid/.test(message)) this.abandon(new SetupError('it refused the user name or password'));
    else this.abandon(new Refused(message));
  }

  #start(theirBeat: number): void {
    this.#socket.setTimeout(0);
    const longestSilence = theirBeat > 0 ? 6 * Math.max(theirBeat, heartbeat) : Infinity;
    this.#beating = setInterval(() => {
      if (performance.now() - this.#heardAt > longestSilence) this.abandon(new Error('its heartbeat stopped'));
      else this.#socket.write('\n');
    }, heartbeat);
    this.#connected.resolve();
  }

  abandon(cause: Error): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    clearInterval(this.#beating);
    this.#socket.destroy();
    this.#connected.reject(cause);
    for (const { reject } of this.#receipts.values())
      reject(new Error(`the connection to ActiveMQ was lost (${cause.message})`));
    this.#lost(cause);
  }
}
