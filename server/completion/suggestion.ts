import type { ParsedFile } from '../../language/project/parsed-file.ts';
import type { Project } from '../../language/project/project.ts';
import type { Span } from '../../language/source/span.ts';
import type { NameKind } from '../symbols/appearance.ts';

/** The file need not be the version that the project holds. */
export interface Question {
  readonly file: ParsedFile;
  readonly project: Project;
  readonly offset: number;
}

export interface Suggestion {
  readonly label: string;
  readonly kind: NameKind | 'key' | 'value' | 'snippet' | 'function' | 'field' | 'keyword';
  /** A few words beside the label. */
  readonly detail?: string | undefined;
  /** Markdown. */
  readonly documentation?: string | undefined;
  /** What is written. Default: the label. */
  readonly text?: string;
  /** The same with tab stops, for editors that take snippets. */
  readonly snippet?: string;
  /** How many characters before the completions' span it replaces too. */
  readonly reachesBack?: number;
}

export interface Completions {
  /** What a suggestion replaces: the word at the cursor. */
  readonly span: Span;
  /** The likeliest first. */
  readonly suggestions: readonly Suggestion[];
  readonly inExpression: boolean;
}
