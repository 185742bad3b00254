import type { Span } from '../../language/source/span.ts';

/** What a hover says, and of which text. */
export interface Note {
  readonly span: Span;
  readonly markdown: string;
}
