import type { Finding } from '../host/finding.ts';

/** One attempt to build, as `millrace build --json` prints it and the history keeps it. */
export interface BuildRecord {
  /** ISO 8601. */
  readonly time: string;
  /** `held` waits for the user to proceed; `failed` cannot be proceeded past. */
  readonly outcome: 'built' | 'held' | 'failed';
  readonly environment?: string | undefined;
  readonly folder: string;
  readonly findings: readonly Finding[];
  /** What whoever deploys it must know, or why it failed. */
  readonly notes: readonly string[];
}
