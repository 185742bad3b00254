import type { Finding } from '../host/finding.ts';
import type { PlainResult } from '../testing/plain-result.ts';

// What the adapter speaks beyond DAP. The client imports only these types.

export interface LaunchArguments {
  /** A project's folder, or one of its files. A test file runs its tests. */
  readonly program?: string;
  /** The name of an environment. */
  readonly env?: string;
  readonly port?: number;
  readonly data?: string;
  /** The only device type of an Enactor diagram to run. */
  readonly device?: string;
  /** Milliseconds, in place of the poll intervals of its queue connectors. */
  readonly poll?: number;
  readonly stopOnEntry?: boolean;
  /** Runs the sound flows although others have errors. */
  readonly proceed?: boolean;
  readonly noDebug?: boolean;
  /** Runs these tests, and not the project. With no titles, all of a file's run. */
  readonly tests?: readonly { readonly file: string; readonly titles?: readonly string[] }[];
}

/** Where a part of a flow starts: a path on disk, and a line counted from 0. */
export interface Line {
  readonly file: string;
  readonly line: number;
}

export interface Activity {
  readonly steps: readonly (Line & { readonly count: number; readonly failures: number })[];
  readonly queues: readonly { readonly connector: string; readonly name: string; readonly depth: number }[];
}

/** The bodies of the adapter's own events, by name. */
export interface CustomEvents {
  /** All triggers are open, after the start or a reload. */
  'millrace/ready': { readonly urls: readonly string[]; readonly isReload: boolean };
  /** The launch was refused. With `canProceed`, launching again with `proceed` runs the sound flows. */
  'millrace/blocked': { readonly errors: readonly Finding[]; readonly canProceed: boolean };
  /** A saved file has errors, so the last good version is still running. */
  'millrace/reloadRefused': Record<string, never>;
  /** Totals since the launch. It comes a few times a second at most, and only after something has happened. */
  'millrace/activity': Activity;
  /** `testFile` is the one that was asked for. A result with errors in the project may lie in another. */
  'millrace/testResult': PlainResult & { readonly testFile: string };
  /** After the last test: every step of the project, with how often it was tried. */
  'millrace/testCoverage': { readonly steps: readonly (Line & { readonly attempts: number })[] };
}

export type RunState = 'running' | 'succeeded' | 'failed' | 'skipped';

/** Names a run, one of its steps, or a value of either. */
export interface EntryKey {
  readonly run: number;
  readonly step?: number;
  readonly value?: string;
}

/** A row of the Runs view. Its texts are masked. */
export interface RunEntry {
  readonly key: EntryKey;
  readonly label: string;
  readonly description: string;
  /** A value has neither. */
  readonly state?: RunState;
  readonly place?: Line;
}

export interface RunPath {
  readonly title: string;
  readonly steps: readonly (Line & { readonly failed: boolean })[];
}

/** A change to a file, which may not exist yet. Lines and columns count from 1. */
export interface FileEdit {
  readonly file: string;
  readonly start: { readonly line: number; readonly column: number };
  readonly end: { readonly line: number; readonly column: number };
  readonly text: string;
}

/** How a request was answered, as a line and as YAML. */
export interface SentAnswer {
  readonly summary: string;
  readonly text: string;
}

/** The adapter's own requests, by name. */
export interface CustomRequests {
  /** The recent runs, latest first; or, given a key, what lies under that entry. */
  'millrace/runs'(args: { readonly key?: EntryKey }): { readonly entries: readonly RunEntry[] };
  /** The whole of a value, as YAML. */
  'millrace/runValue'(key: EntryKey): { readonly text: string };
  'millrace/runPath'(key: EntryKey): RunPath;
  'millrace/runAgain'(key: EntryKey): SentAnswer;
  /** Edits that add a passing test of the run. The last adds the test. Nothing is written. */
  'millrace/runAsTest'(key: EntryKey): { readonly edits: readonly FileEdit[]; readonly title: string };
  /** `request` is YAML, with the fields of a flow test's `request`. */
  'millrace/send'(args: { readonly flow: string; readonly request: string }): SentAnswer;
}
