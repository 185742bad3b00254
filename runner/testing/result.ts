import type { Step } from '../../language/flow/step.ts';
import type { SourceFile, Span } from '../../language/source/span.ts';
import type { LogRecord } from '../engine/log.ts';

export interface Place {
  readonly file: SourceFile;
  readonly span: Span;
}

/** One reason that a test failed. In a result, its texts are masked. */
export interface TestFailure extends Place {
  readonly message: string;
  /** Both or neither: the two sides, written so that their lines differ only where they do. */
  readonly expected?: string;
  readonly actual?: string;
}

export interface TestResult extends Place {
  readonly title: string;
  /** None if it passed. */
  readonly failures: readonly TestFailure[];
  /** The last lines that its flows logged. */
  readonly log: readonly LogRecord[];
  /** How many attempts each step that ran made. */
  readonly covered: ReadonlyMap<Step, number>;
  /** Real milliseconds. */
  readonly duration: number;
}
