import type { Channel, Message as AmqpMessage } from 'amqplib';
import type { Delivery, Message } from '../contract.ts';
import { fromAmqp } from './messages.ts';

/** A channel that messages come in on. Their tags die with it. */
export class Inbox {
  readonly channel: Channel;
  isOpen = true;
  acknowledged = 0;

  constructor(channel: Channel) {
    this.channel = channel.on('close', () => (this.isOpen = false));
  }
}

export class Received implements Delivery {
  readonly message: Message;
  readonly redelivered: boolean;
  isAcknowledged = false;
  readonly #inbox: Inbox;
  readonly #raw: AmqpMessage;

  constructor(inbox: Inbox, raw: AmqpMessage, isSubscription: boolean) {
    this.message = fromAmqp(raw, isSubscription);
    this.redelivered = raw.fields.redelivered;
    this.#inbox = inbox;
    this.#raw = raw;
  }

  get lost(): boolean {
    return !this.#inbox.isOpen;
  }

  async acknowledge(): Promise<void> {
    if (this.lost) throw new Error('the connection to RabbitMQ was lost');
    // A second acknowledgement would close the channel.
    if (this.isAcknowledged) return;
    this.#inbox.channel.ack(this.#raw);
    this.#inbox.acknowledged++;
    this.isAcknowledged = true;
  }
}
