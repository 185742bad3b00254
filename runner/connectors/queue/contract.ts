import type { Connection } from '../connection.ts';

// What every queue connector keeps to. Holding back sends, redelivery, dead letters, dedupe, filters and waiting for
// replies are all in runner/delivery. A connector throws plain errors, or `NotSent`; the caller adds its name.

export interface Message {
  /** The same each time that the message is handed out. One that came with none gets one from `idFromContent`. */
  readonly id: string;
  /** Its id came from its content, so its twins have the same one, and flows are not shown it. */
  readonly anonymous?: boolean;
  readonly body: Uint8Array;
  /** Stands for a body that was too large to read, and is empty. Only the connector that gave it can send it on. */
  readonly unread?: { readonly size: number; readonly maxBodySize: number; pieces(): AsyncIterable<Buffer> };
  readonly contentType?: string | undefined;
  readonly headers: Readonly<Record<string, string>>;
  readonly correlationId?: string | undefined;
  readonly replyTo?: string | undefined;
  /** The routing or partition key. */
  readonly key?: string | undefined;
  readonly fileName?: string | undefined;
  /** When it was sent, in milliseconds since 1970, if the system says. */
  readonly sentAt?: number | undefined;
  /** What else the system holds, such as a priority or the types of headers. The same type of connector sends it on. */
  readonly native?: unknown;
}

/** A parsed option string. */
export type Options = Readonly<Record<string, string>>;

export interface Destination {
  /** A `queue` is made if it is missing. A `reply` goes to a message's `replyTo`, and is dropped if that has gone. */
  readonly kind: 'queue' | 'topic' | 'reply';
  readonly name: string;
  readonly options?: Options | undefined;
}

/** An outgoing message. */
export interface Send {
  readonly connector: QueueConnector;
  readonly to: Destination;
  readonly message: Message;
  /** When consumers may first see it, by the clock. Only a connector with `delays` is ever given one. */
  readonly due?: number | undefined;
}

export interface Source {
  /** For a topic, the subscription's name: what is sent to the queue of that name must reach the subscription too. */
  readonly queue: string;
  /** A pattern of topics, in which `*` is one word and `#` any words. */
  readonly topic?: string | undefined;
  readonly options?: Options | undefined;
  /** The most messages that may be handed out and not yet acknowledged. */
  readonly prefetch: number;
  /** How many of them are worked on at a time. */
  readonly concurrency: number;
  /** The flow is `ordered`. A system that can should hand out nothing while another consumer holds a message. */
  readonly isOrdered?: boolean;
  /** A queue for replies, which lasts only as long as its consumer. */
  readonly temporary?: boolean;
  /** Given only to a connector that `streams`. */
  readonly files?: FileOptions | undefined;
}

/** A trigger's fields for queues that are folders. */
export interface FileOptions {
  readonly pattern?: string | undefined;
  readonly minAge?: number | undefined;
  readonly archive?: string | undefined;
  /** When to look for files, in milliseconds since 1970. */
  readonly schedule?: { first(now: number): number; next(now: number): number } | undefined;
  /** The flow reads a body as it arrives, so a large one is better left `unread`. */
  readonly streams?: boolean;
}

/** A message that has been handed out. It stays with the system until it is acknowledged. */
export interface Delivery {
  readonly message: Message;
  /**
   * It may have been handed out before, and never acknowledged. Each such run costs a write to disk, so where the
   * system cannot tell, say so of the first `prefetch` messages after each start.
   */
  readonly redelivered: boolean;
  /** Its connection has gone, so the system will hand it out again. */
  readonly lost: boolean;
  /**
   * Removes the message; deliveries may be acknowledged in any order. Sends are given only if their connector has
   * this one's `atomicScope`: they are stored in the same commit. It may be called again after it has failed.
   */
  acknowledge(sends?: readonly Send[]): Promise<void>;
}

export interface Consumer {
  /** Ends the intake, and gives back whatever has not been acknowledged. */
  close(): Promise<void>;
}

export interface QueueDepth {
  readonly name: string;
  /** Null where the system cannot count. */
  readonly depth: number | null;
  /** The count stopped short. */
  readonly atLeast?: boolean;
  /** How many of them are not due yet, where the system can tell. */
  readonly delayed?: number;
}

export interface QueueConnector extends Connection {
  readonly name: string;
  /** It honours `Send.due`. Otherwise messages wait in the queues of runner/delivery/delay-lanes.ts. */
  readonly delays?: boolean;
  /** Its queues are folders, and it may leave a large body `unread`. */
  readonly streams?: boolean;
  /** A backlog of sends may take it minutes, and it notices by itself when its server has gone silent. */
  readonly isSlow?: boolean;
  /** Connectors with the same scope can store their sends and an acknowledgement in one commit. */
  readonly atomicScope?: object;
  /** Why the system cannot be reached just now. */
  readonly problem?: string | undefined;

  /**
   * Throws a `NotSent` for what it could never store. Found only after a database's commit, that would be retried for ever.
   * It may give a send to hold in place of this one, which keeps the work that the check took.
   */
  vet?(send: Send): Send | void;
  /** Resolves once all are safely stored, in order, and after those of earlier calls. Fails at once while it is down. */
  send(sends: readonly Send[]): Promise<void>;
  /** Makes the queue or subscription, so that messages gather before anything consumes them. Resolves even while down. */
  prepare(source: Source): Promise<void>;
  /** Hands out messages in queue order until it is closed, across outages. Resolves even while down. */
  consume(source: Source, receive: (delivery: Delivery) => void): Promise<Consumer>;

  /** Lets other runners reach its queues, until `stopServing`. */
  serve?(): Promise<void>;
  stopServing?(): void;

  /** The names of its durable subscriptions, where the system can tell. */
  subscriptions?(): Promise<string[]>;
  /** Stops a subscription from gathering messages. Those that it has stay on its queue. */
  unsubscribe?(subscription: string): Promise<void>;

  /** Those of the `known` queues that exist, and any others that the system can name. */
  list(known: readonly string[]): Promise<QueueDepth[]>;
  /** The first messages of a queue, left as they are. Missing where looking would use them up. */
  browse?(queue: string, limit: number): Promise<Message[]>;
  /**
   * Hands out the waiting message with this id, or with no id all that are waiting now, in order. It may hand out
   * the next before `each` has finished. What `each` does not acknowledge stays. Gives how many it handed out.
   */
  take?(queue: string, id: string | undefined, each: (delivery: Delivery) => Promise<void>): Promise<number>;
}

/** A send of which nothing left the runner. */
export class NotSent extends Error {}
