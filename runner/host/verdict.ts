import type { Project } from '../../language/project/project.ts';
import { checkProject } from '../../language/rules/check.ts';
import { counted } from '../../language/wording.ts';
import { findingsOf, type Finding } from './finding.ts';

/** What stands between a project and running it. */
export interface Verdict {
  readonly project: Project;
  /** Errors and warnings, less those in test files. */
  readonly diagnostics: readonly Finding[];
  readonly errors: readonly Finding[];
  /** Whether every error is inside a flow, so that the others can work. */
  readonly canProceed: boolean;
  readonly faultyFlows: ReadonlySet<string>;
}

export function judge(project: Project): Verdict {
  const testFiles = new Set(project.files.filter((file) => file.kind === 'test').map((file) => file.path));
  const diagnostics = checkProject(project).filter(
    ({ file, severity }) => !testFiles.has(file) && (severity === 'error' || severity === 'warning'),
  );
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  return {
    project,
    diagnostics: findingsOf(project, diagnostics),
    errors: findingsOf(project, errors),
    canProceed: errors.every(({ flow }) => flow !== undefined),
    faultyFlows: new Set(errors.flatMap(({ flow }) => flow ?? [])),
  };
}

/** A project was not run, or not reloaded, because of its errors. */
export class BlockedError extends Error {
  readonly verdict: Verdict;

  constructor(verdict: Verdict) {
    super(`The project has ${counted(verdict.errors.length, 'error')}.`);
    this.verdict = verdict;
  }
}
