import type { QuickFix } from '../diagnostic.ts';
import type { ExpressionSite } from '../flow/read.ts';
import type { ParsedFile } from '../project/parsed-file.ts';
import type { Project } from '../project/project.ts';
import type { Span } from '../source/span.ts';
import type { Code } from './catalogue.ts';
import type { Ask } from './model/facts.ts';
import type { FileView, FlowView, Sites } from './model/file-view.ts';
import type { Paths } from './model/paths.ts';
import type { Variables } from './model/variables.ts';

/** Worked out only when the user asks, on the project as it then is. A fix that cannot be made is left out. */
type Fixes = (project: Project) => readonly (QuickFix | undefined)[];

export interface FileContext {
  readonly file: ParsedFile;
  readonly view: FileView;
  /** A rule's only way to the rest of the project, so that its findings can be kept until an answer changes. */
  readonly ask: Ask;
  report(code: Code, at: Span, message: string, fixes?: Fixes): void;
  /** Where a part of a scalar's decoded text stands in the file. */
  spanIn(site: Pick<ExpressionSite, 'node'>, inner: Span): Span;
}

export interface FlowContext extends FileContext, FlowView {
  readonly variables: Variables;
  readonly paths: Paths;
}

export interface Rule {
  file?(context: FileContext): void;
  /** Called for each flow that is not excluded. What it finds must rest on that flow's text and on `ask` alone. */
  flow?(context: FlowContext): void;
}

/** A rule that looks at names and expressions alike inside and outside flows. */
export function everywhere(check: (context: FileContext, sites: Sites) => void): Rule {
  return { file: (context) => check(context, context.view), flow: (context) => check(context, context) };
}
