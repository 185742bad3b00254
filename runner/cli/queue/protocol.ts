// What `millrace queue` writes as JSON, and what `watch` exchanges with a parent process. The client imports only these types.

export interface QueueAddress {
  readonly connector: string;
  readonly name: string;
}

export interface QueueState extends QueueAddress {
  /** Null where the system cannot count. */
  readonly depth: number | null;
  readonly atLeast?: boolean;
  readonly delayed?: number;
  /** An `orphan` is a subscription that no flow reads. */
  readonly role: 'queue' | 'deadLetters' | 'orphan';
  /** The flows that consume it. */
  readonly flows: readonly string[];
}

export interface ConnectorState {
  readonly name: string;
  readonly type: string;
  readonly problem?: string;
  /** For the queues of a device type in an Enactor estate. */
  readonly device?: 'online' | 'offline';
  /** Missing until it has answered. */
  readonly queues?: readonly QueueState[];
}

export interface MessageSummary {
  readonly id: string;
  readonly sentAt?: string | undefined;
  readonly contentType?: string | undefined;
  readonly size: number;
  /** Its file's name, or the start of its body, on one line. */
  readonly preview: string;
  readonly deadLetter?: { readonly reason: string; readonly source: string; readonly attempts: number } | undefined;
}

export interface ShownMessage extends Omit<MessageSummary, 'preview'> {
  readonly correlationId?: string | undefined;
  readonly replyTo?: string | undefined;
  readonly key?: string | undefined;
  readonly fileName?: string | undefined;
  readonly headers: Readonly<Record<string, string>>;
  /** Never parsed, so no digit changes. A body that is not UTF-8 text is in `base64`; one past `maxBodySize` is in neither. */
  readonly body?: string;
  readonly base64?: string;
}

/** What a change did. */
export interface Outcome {
  readonly count: number;
  /** How many it had to leave. */
  readonly stayed?: number;
  readonly summary: string;
}

export interface WatchState {
  readonly project?: { readonly name: string; readonly files: readonly string[] } | undefined;
  /** Why the project's files cannot be used. The last version that could is still watched. */
  readonly problem?: string | undefined;
  readonly connectors: readonly ConnectorState[];
}

/** Asks a watcher for the first messages of a queue. */
export interface BrowseRequest extends QueueAddress {
  readonly ticket: number;
  readonly limit: number;
}

export type WatchMessage =
  | { readonly state: WatchState }
  | { readonly ticket: number; readonly messages: readonly MessageSummary[]; readonly problem?: string };
