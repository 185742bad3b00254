import rhea, { type Delivery, type EventContext, type Message as AmqpMessage, type Sender } from 'rhea';
import { NotSent } from '../contract.ts';
import { errorOf, type Peer } from './peer.ts';

interface Pending extends PromiseWithResolvers<void> {
  readonly encoded: Buffer;
}

/** The broker had nowhere to put a message. */
export class Unroutable extends NotSent {}

/** A link to one address. It sends in order, as far as the broker's credit goes. */
export class Outlet {
  readonly #waiting: Pending[] = [];
  readonly #unconfirmed = new Map<Delivery, Pending>();
  readonly #ended: () => void;
  #sender: Sender | undefined;
  #close: (() => void) | undefined;

  /** `target` resolves once the queue exists. After `ended`, the outlet must not be used. */
  constructor(peer: Peer, target: Promise<{ address: string }>, ended: () => void) {
    this.#ended = ended;
    target.then((terminus) => this.#attach(peer, terminus)).catch((error: Error) => this.#fail(error));
  }

  get isIdle(): boolean {
    return this.#waiting.length + this.#unconfirmed.size === 0;
  }

  send(message: AmqpMessage): Promise<void> {
    const pending = { ...Promise.withResolvers<void>(), encoded: rhea.message.encode(message) };
    this.#waiting.push(pending);
    this.#flush();
    return pending.promise;
  }

  close(): void {
    this.#close?.();
    this.#fail(new Error('it was closed'));
  }

  #attach(peer: Peer, target: { address: string }): void {
    const { session, close } = peer.session((cause) => this.#fail(cause));
    const settle = (failure?: (delivery: Delivery) => Error) => (context: EventContext) => {
      const pending = this.#unconfirmed.get(context.delivery!);
      this.#unconfirmed.delete(context.delivery!);
      if (failure) pending?.reject(failure(context.delivery!));
      else pending?.resolve();
      // rhea frees the delivery's place only after this event.
      if (this.#waiting.length > 0) queueMicrotask(() => this.#flush());
    };
    this.#close = close;
    this.#sender = session
      .open_sender({ target, snd_settle_mode: 0 })
      .on('sendable', () => this.#flush())
      .on('accepted', settle())
      .on(
        'rejected',
        settle(({ remote_state }) => errorOf(remote_state?.error, `${target.address} refused it`)),
      )
      .on(
        'released',
        settle(() => new Unroutable(`${target.address} did not take it`)),
      );
  }

  #flush(): void {
    const sender = this.#sender;
    let sent = 0;
    for (; sent < this.#waiting.length && sender?.sendable(); sent++) {
      const pending = this.#waiting[sent]!;
      const [size, most] = [pending.encoded.length, sender.max_message_size];
      // The broker would close the link, and so fail the others too.
      if (most > 0 && size > most) pending.reject(new NotSent(`it has ${size} bytes, and the broker takes ${most}`));
      else this.#unconfirmed.set(sender.send(pending.encoded, undefined, 0), pending);
    }
    this.#waiting.splice(0, sent);
  }

  #fail(cause: Error & { condition?: string }): void {
    this.#ended();
    const isMissing = cause.condition === 'amqp:not-found';
    const unsent = isMissing ? new Unroutable(cause.message) : new NotSent(cause.message);
    for (const { reject } of this.#waiting.splice(0)) reject(unsent);
    for (const { reject } of this.#unconfirmed.values()) reject(isMissing ? unsent : cause);
    this.#unconfirmed.clear();
  }
}
