import type { Finding } from '../host/finding.ts';

// What the adapter speaks beyond DAP. The client imports only these types.

export interface LaunchArguments {
  /** A project's folder, or one of its files. */
  readonly program?: string;
  /** The name of an environment. */
  readonly env?: string;
  readonly port?: number;
  readonly data?: string;
  readonly stopOnEntry?: boolean;
  /** Runs the sound flows although others have errors. */
  readonly proceed?: boolean;
  readonly noDebug?: boolean;
}

/** The bodies of the adapter's own events, by name. */
export interface CustomEvents {
  /** All triggers are open, after the start or a reload. */
  'millrace/ready': { readonly urls: readonly string[]; readonly isReload: boolean };
  /** The launch was refused. With `canProceed`, launching again with `proceed` runs the sound flows. */
  'millrace/blocked': {
    readonly errors: readonly Finding[];
    readonly canProceed: boolean;
  };
  /** A saved file has errors, so the last good version is still running. */
  'millrace/reloadRefused': Record<string, never>;
}
