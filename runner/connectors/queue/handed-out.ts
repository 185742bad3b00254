import type { Delivery, Message } from './contract.ts';

/** Not an object literal: V8 makes one with a getter slowly, and keeps it until a full collection. */
export class HandedOut implements Delivery {
  readonly message: Message;
  readonly redelivered: boolean;
  readonly acknowledge: Delivery['acknowledge'];
  readonly #isLost: () => boolean;

  constructor(message: Message, redelivered: boolean, isLost: () => boolean, acknowledge: Delivery['acknowledge']) {
    this.message = message;
    this.redelivered = redelivered;
    this.acknowledge = acknowledge;
    this.#isLost = isLost;
  }

  get lost(): boolean {
    return this.#isLost();
  }
}
