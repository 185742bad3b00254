import { SetupError } from '../../../engine/failure.ts';
import type { Log } from '../../../engine/log.ts';
import type { Consumer, Delivery, Message, Send, Source } from '../contract.ts';
import { isReplyQueue } from '../messages.ts';
import { noSubscriber, topicHeader } from '../topics.ts';
import { lockConsumers } from './consumer-lock.ts';
import { Outlet } from './outlet.ts';
import type { CommitStage, Store } from './store.ts';
import { Tables } from './tables.ts';

type Receive = (delivery: Delivery) => void;

const watchInterval = 50;
const pauseAfterFailure = 1000;

/** Routes and hands out the messages of all embedded connectors on one store. */
export class Broker implements CommitStage {
  readonly store: Store;
  readonly tables: Tables;
  readonly #log: Log;
  readonly #outlets = new Map<number, Outlet>();
  /** Whoever waits for a reply is in this process, so replies never reach the disk. */
  readonly #replyQueues = new Map<string, Receive>();
  readonly #awake = new Set<Outlet>();
  #onCommit: (() => void)[] = [];
  #onFailure: (() => void)[] = [];
  #stopConsuming: (() => void) | undefined;
  #failedAt: number | undefined;

  static of(store: Store, log: Log): Broker {
    return (store.stage ??= new Broker(store, log)) as Broker;
  }

  private constructor(store: Store, log: Log) {
    this.store = store;
    this.tables = new Tables(store);
    this.#log = log;
  }

  /** Call it inside a write. */
  storeAll(sends: readonly Send[]): void {
    for (const { connector, to, message, due } of sends) {
      if (to.kind === 'topic') this.#publish(connector.name, to.name, message, due);
      else if (isReplyQueue(to.name)) this.#onCommit.push(() => this.#replyQueues.get(to.name)?.(reply(message)));
      else this.tables.insert(this.tables.findOrMake(connector.name, to.name), message, due);
    }
  }

  #publish(connector: string, topic: string, message: Message, due: number | undefined): void {
    const copy = { ...message, headers: { ...message.headers, [topicHeader]: topic } };
    const subscriptions = this.tables.subscriptions(connector).filter(({ matches }) => matches(topic));
    for (const { queue } of subscriptions) this.tables.insert(queue, copy, due);
    if (subscriptions.length === 0) this.#onCommit.push(() => this.#log('warn', noSubscriber(connector, topic)));
  }

  async prepare(connector: string, { queue: name, topic }: Source): Promise<number> {
    let queue = 0;
    await this.store.write(() => {
      queue = this.tables.findOrMake(connector, name);
      if (topic !== undefined) this.tables.subscribe(queue, topic);
    });
    return queue;
  }

  async consume(connector: string, source: Source, receive: Receive): Promise<Consumer> {
    if (source.temporary) {
      this.#replyQueues.set(source.queue, receive);
      return { close: async () => void this.#replyQueues.delete(source.queue) };
    }
    const queue = await this.prepare(connector, source);
    this.#stopConsuming ??= this.#startConsuming();
    const outlet = this.#outlets.get(queue) ?? new Outlet(this, queue);
    this.#outlets.set(queue, outlet);
    return outlet.add(source, receive);
  }

  closeOutlet(outlet: Outlet): void {
    this.#outlets.delete(outlet.queue);
    this.#awake.delete(outlet);
    if (this.#outlets.size > 0) return;
    this.#stopConsuming?.();
    this.#stopConsuming = undefined;
  }

  /** The last message of a queue that a running consumer holds, or 0. */
  inFlightUpTo(queue: number): number {
    const upTo = this.store.value<number>('select handed_out * consumed from queues where id = ?', queue) ?? 0;
    const { folder } = this.store;
    if (upTo === 0 || this.#stopConsuming || folder === undefined) return upTo;
    const release = lockConsumers(folder, 0);
    release?.();
    return release ? 0 : upTo;
  }

  #startConsuming(): () => void {
    const { store } = this;
    if (store.folder === undefined) return () => {};
    const unlock = lockConsumers(store.folder, 2000);
    if (!unlock) throw new SetupError(`Another runner is consuming from the queues in ${store.folder}.`);
    this.#inBackground(() => store.sql('update queues set consumed = 0 where consumed').run());
    let version = store.value('pragma data_version');
    const watcher = setInterval(() => {
      const before = version;
      try {
        version = store.value('pragma data_version');
      } catch {
        // The commit that follows reports it.
        version = undefined;
      }
      const isRetry = this.#failedAt !== undefined && Date.now() - this.#failedAt > pauseAfterFailure;
      if (version !== before || isRetry) for (const outlet of this.#outlets.values()) this.wake(outlet);
    }, watchInterval);
    return () => {
      clearInterval(watcher);
      unlock();
    };
  }

  wake(outlet: Outlet): void {
    this.#awake.add(outlet);
    this.#inBackground();
  }

  #inBackground(work?: () => void): void {
    // `failed` reports it.
    this.store.write(work).catch(() => {});
  }

  /** Call it inside a write, to undo a change in memory. */
  onFailure(undo: () => void): void {
    this.#onFailure.push(undo);
  }

  finish(): void {
    for (const queue of this.tables.changedQueues) {
      const outlet = this.#outlets.get(queue);
      if (outlet) this.#awake.add(outlet);
    }
    for (const outlet of this.#awake) outlet.fetch();
    this.tables.writeDepths();
  }

  committed(): void {
    const [outlets, callbacks] = [[...this.#awake], this.#onCommit];
    this.#awake.clear();
    this.#onCommit = [];
    this.#onFailure = [];
    this.#failedAt = undefined;
    for (const callback of callbacks) callback();
    for (const outlet of outlets) outlet.handOut();
  }

  failed(error: Error): void {
    this.tables.rolledBack();
    for (const undo of this.#onFailure) undo();
    for (const outlet of this.#awake) outlet.forgetFetched();
    this.#onCommit = [];
    this.#onFailure = [];
    if (this.#failedAt === undefined) {
      this.#log('error', `The queue store in ${this.store.folder ?? 'memory'} cannot be written: ${error.message}`);
    }
    this.#failedAt = Date.now();
  }
}

function reply(message: Message): Delivery {
  return { message, redelivered: false, lost: false, acknowledge: async () => {} };
}
