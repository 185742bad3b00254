import { textLine } from '../cli/log-output.ts';
import { positionOf } from '../engine/place.ts';
import type { Place, TestResult } from './result.ts';

export type PlainResult = ReturnType<typeof plainResult>;

/** A result as JSON, for other programs. Lines and columns count from 1. */
export function plainResult(result: TestResult) {
  const { title, duration } = result;
  const failures = result.failures.map(({ file, span, ...rest }) => ({ ...located({ file, span }), ...rest }));
  const log = result.log.map((record) => textLine(record, false));
  const covered = [...result.covered].map(([step, attempts]) => ({
    ...located({ file: step.$file, span: step.$node }),
    attempts,
  }));
  return { title, ...located(result), passed: failures.length === 0, duration, failures, log, covered };
}

function located({ file, span }: Place) {
  return { file: file.path, ...positionOf(file, span) };
}
