import type { TestResult } from '../testing/result.ts';
import { runTests } from '../testing/suite.ts';
import { reporters } from './test-reporters.ts';

export interface TestFlags {
  readonly env?: string;
  readonly filter?: string;
  readonly reporter: keyof typeof reporters;
}

/** Runs flow tests. Gives the exit code. */
export async function test(path: string, { env, filter, reporter: name }: TestFlags): Promise<number> {
  const reporter = reporters[name]();
  const results: TestResult[] = [];
  const matches = (title: string) => title.toLowerCase().includes(filter?.toLowerCase() ?? '');
  for await (const result of runTests(path, { environment: env, filter: matches })) {
    results.push(result);
    reporter.result?.(result);
  }
  if (results.length === 0) {
    console.error(
      filter
        ? `No test has "${filter}" in its title.`
        : 'There are no tests here. Write them in a *.flowtest.yaml file.',
    );
  }
  const failed = results.filter(({ failures }) => failures.length > 0).length;
  reporter.end(results, `${results.length - failed} passed, ${failed} failed`);
  return failed > 0 || results.length === 0 ? 1 : 0;
}
