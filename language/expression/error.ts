import type { Span } from '../source/span.ts';

/** A fault in an expression. `start` and `end` are the offsets of the part at fault in the text that was parsed. */
export class ExpressionError extends Error {
  override name = 'ExpressionError';
  readonly start: number;
  readonly end: number;

  constructor(message: string, at: Span) {
    super(message);
    this.start = at.start;
    this.end = at.end;
  }
}
