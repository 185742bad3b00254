import type { Auth } from '../../language/flow/auth.ts';
import type { Clock } from '../engine/clock.ts';
import type { Log } from '../engine/log.ts';
import type { Secrets } from '../engine/secrets.ts';
import type { SharedState } from '../state/shared-state.ts';

/** An open connector. It outlives a reload that leaves its settings alone. */
export interface Connection {
  /** Why the system cannot be reached just now. */
  readonly problem?: string | undefined;
  close(): Promise<void>;
}

export interface ConnectorContext {
  readonly name: string;
  readonly clock: Clock;
  readonly log: Log;
  readonly secrets: Secrets;
  /** Relative paths in settings start here. */
  readonly projectFolder: string;
  /** Makes and claims the data folder on first use. Gives nothing in a flow test, where nothing may be kept. */
  dataFolder(): Promise<string | undefined>;
  /** Where copies of the project share checkpoints, if it names a `state`. Ask for it while opening. */
  sharedState?(): Promise<SharedState | undefined>;
  /** What the connector's `auth` field names, settled. */
  readonly auth: Auth | undefined;
}

/**
 * What each connector's module exports as `open`. It throws a `SetupError` for what only the user can put right.
 * A server that is down is not that: the connection says so in the log, and keeps trying.
 */
export type OpenConnector<Settings, Opened extends Connection> = (
  settings: Settings,
  context: ConnectorContext,
) => Promise<Opened>;
