import type { Channel, Message as AmqpMessage } from 'amqplib';
import { PatientBatches } from '../batches.ts';
import type { Delivery, Message } from '../contract.ts';
import { fromAmqp } from './messages.ts';

/** A channel that messages come in on. Their tags die with it. */
export class Inbox {
  readonly channel: Channel;
  isOpen = true;
  acknowledged = 0;
  /** In the order of their tags. */
  readonly #unacknowledged = new Set<AmqpMessage>();
  readonly #acknowledgements = new PatientBatches<AmqpMessage>(async (batch) => this.#send(batch));

  constructor(channel: Channel) {
    this.channel = channel.on('close', () => (this.isOpen = false));
  }

  /** Every message of the channel must come through here, or the acknowledgement of a later one would cover it. */
  hold(raw: AmqpMessage): void {
    this.#unacknowledged.add(raw);
  }

  acknowledge(raw: AmqpMessage): Promise<void> {
    return this.#acknowledgements.add(raw);
  }

  /** One frame settles all up to the first message that is still running, which saves the broker much work. */
  #send(batch: readonly AmqpMessage[]): void {
    if (!this.isOpen) throw new Error('the connection to RabbitMQ was lost');
    // A second acknowledgement would close the channel.
    const settled = batch.filter((raw) => this.#unacknowledged.delete(raw));
    const [running] = this.#unacknowledged;
    const isAhead = (raw: AmqpMessage) => running !== undefined && tagOf(raw) > tagOf(running);
    const last = settled
      .filter((raw) => !isAhead(raw))
      .sort((a, b) => tagOf(a) - tagOf(b))
      .at(-1);
    if (last) this.channel.ack(last, true);
    for (const raw of settled.filter(isAhead)) this.channel.ack(raw);
    this.acknowledged += settled.length;
  }
}

const tagOf = ({ fields }: AmqpMessage) => fields.deliveryTag;

export class Received implements Delivery {
  readonly message: Message;
  readonly redelivered: boolean;
  isAcknowledged = false;
  readonly #inbox: Inbox;
  readonly #raw: AmqpMessage;

  constructor(inbox: Inbox, raw: AmqpMessage, isSubscription: boolean) {
    inbox.hold(raw);
    this.message = fromAmqp(raw, isSubscription);
    this.redelivered = raw.fields.redelivered;
    this.#inbox = inbox;
    this.#raw = raw;
  }

  get lost(): boolean {
    return !this.#inbox.isOpen;
  }

  async acknowledge(): Promise<void> {
    await this.#inbox.acknowledge(this.#raw);
    this.isAcknowledged = true;
  }
}
