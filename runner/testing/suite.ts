import { resolve, sep } from 'node:path';
import { sourcesOf } from '../../language/enactor/project-estate.ts';
import type { FlowTest } from '../../language/flow/flow-test.ts';
import { nameOf } from '../../language/flow/model.ts';
import { fileKindOf } from '../../language/project/membership.ts';
import type { Project } from '../../language/project/project.ts';
import { checkProject } from '../../language/rules/check.ts';
import { loadProjects } from '../host/load-project.ts';
import type { TestResult } from './result.ts';
import { runTest, type TestOptions } from './run-test.ts';

export interface SuiteOptions extends TestOptions {
  readonly environment?: string | undefined;
  /** Picks tests by their title. */
  readonly filter?: ((title: string) => boolean) | undefined;
}

/** Runs the tests at or under a path, one by one. For a flow file, those are the tests of its flows. */
export async function* runTests(path: string, options: SuiteOptions = {}): AsyncGenerator<TestResult> {
  for (const project of loadProjects(path, { environment: options.environment })) {
    const blocked = blockedResult(project);
    if (blocked) yield blocked;
    for (const test of blocked ? [] : project.tests) {
      if (isAt(resolve(path), test, project) && (options.filter?.(nameOf(test)) ?? true))
        yield await runTest(project, test, options);
    }
  }
}

function isAt(path: string, test: FlowTest, project: Project): boolean {
  const paths = [test.$file.path, project.flows.get(test.flow)?.$file.path];
  const folder = path.endsWith(sep) ? path : path + sep;
  return fileKindOf(path) === 'project' || paths.some((each) => each === path || each?.startsWith(folder));
}

/** Errors in test files count too: a misspelt expectation would otherwise pass. */
function blockedResult(project: Project): TestResult | undefined {
  const failures = checkProject(project).flatMap((diagnostic) => {
    const file = sourcesOf(project).find(({ path }) => path === diagnostic.file);
    const message = `${diagnostic.message} (${diagnostic.code})`;
    return file && diagnostic.severity === 'error' ? { file, span: diagnostic, message } : [];
  });
  const [first] = failures;
  const title = 'the project has errors, so its tests did not run';
  return first && { title, file: first.file, span: first.span, failures, log: [], covered: new Map(), duration: 0 };
}
