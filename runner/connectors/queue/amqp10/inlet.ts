import type { EventContext, Receiver, Source as Terminus } from 'rhea';
import type { Delivery } from '../contract.ts';
import { HandedOut } from '../handed-out.ts';
import { fromAmqp } from './messages.ts';
import type { Peer } from './peer.ts';

export interface Received extends Delivery {
  /** How often the broker has had it back. */
  readonly returns: number;
  readonly isAcknowledged: boolean;
}

/** Links that messages come in on. What is not acknowledged goes back when the peer closes. */
export class Inlet {
  readonly #peer: Peer;
  readonly #session;
  readonly #ended = Promise.withResolvers<never>();
  #isOpen = true;

  constructor(peer: Peer, lost: (cause: unknown) => void) {
    this.#peer = peer;
    this.#ended.promise.catch(lost);
    this.#session = peer.session((cause) => {
      this.#isOpen = false;
      this.#ended.reject(cause);
    }).session;
  }

  /** Keeps up to `prefetch` messages out. Gives the address, which the broker picks for a dynamic source. */
  async consume(source: Partial<Terminus>, prefetch: number, receive: (delivery: Received) => void): Promise<string> {
    let count = 0;
    const receiver = this.#attach(source, prefetch, (context) =>
      receive(this.#deliveryOf(context, count++ < prefetch, () => receiver.add_credit(1))),
    );
    // A broker that refuses a link first attaches it with no source.
    await this.#until((done) => receiver.once('receiver_open', () => receiver.source?.address && done()));
    return receiver.source.address;
  }

  /** Those that are waiting now, up to `most`. */
  async fetch(source: Partial<Terminus>, most: number): Promise<Received[]> {
    const found: Received[] = [];
    await this.#until((done) => {
      const receiver = this.#attach(
        source,
        most,
        (context) => found.push(this.#deliveryOf(context)) === most && done(),
      );
      receiver.on('receiver_drained', done).drain_credit();
    });
    return found;
  }

  #until(listen: (done: () => void) => void): Promise<void> {
    return Promise.race([new Promise<void>(listen), this.#ended.promise]);
  }

  #attach(source: Partial<Terminus>, credit: number, arrived: (context: EventContext) => void): Receiver {
    const receiver = this.#session.open_receiver({ source: source as Terminus, autoaccept: false, credit_window: 0 });
    receiver.on('message', arrived).add_credit(credit);
    return receiver;
  }

  #deliveryOf({ message: raw, delivery }: EventContext, isEarly = false, freed?: () => void): Received {
    const isLost = () => !this.#isOpen || !this.#peer.isOpen;
    const returns = raw!.delivery_count ?? 0;
    // Not every broker counts a lost connection as a delivery.
    const redelivered = this.#peer.isRabbitMq ? !raw!.first_acquirer : returns > 0 || isEarly;
    const handedOut = new HandedOut(fromAmqp(raw!), redelivered, isLost, async () => {
      if (isLost()) throw new Error('the connection to the broker was lost');
      if (received.isAcknowledged) return;
      received.isAcknowledged = true;
      // The only outcome that is ever given: rhea may give one delivery's to another that is settled in the same tick.
      delivery!.accept();
      freed?.();
    });
    const received = Object.assign(handedOut, { returns, isAcknowledged: false as boolean });
    return received;
  }
}
