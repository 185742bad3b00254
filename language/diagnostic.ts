import type { Span, TextEdit } from './source/span.ts';

export type Severity = 'error' | 'warning' | 'info' | 'hint';

export interface QuickFix {
  readonly title: string;
  /** An edit with no `file` is to the diagnostic's own. */
  readonly edits: readonly (TextEdit & { readonly file?: string })[];
}

/** A fault in one file's text. */
export interface Problem extends Span {
  readonly code: string;
  /** Names the cause and the way out. */
  readonly message: string;
  /** Text that is left out of the model because of it. The rules stay quiet about the names in it. */
  readonly unread?: Span;
  /** Worked out only when the user asks. */
  readonly fixes?: () => readonly QuickFix[];
}

export interface Diagnostic extends Problem {
  readonly file: string;
  readonly severity: Severity;
  /** The flow that holds the fault. With none, the fault is in a project-wide part. */
  readonly flow?: string;
}
