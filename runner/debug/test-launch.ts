import { stepsOf } from '../../language/flow/flow.ts';
import type { Step } from '../../language/flow/step.ts';
import { failureLines } from '../cli/test-reporters.ts';
import type { Observer } from '../engine/observer.ts';
import { loadProject } from '../host/load-project.ts';
import { plainResult } from '../testing/plain-result.ts';
import { runTests } from '../testing/suite.ts';
import type { Connection } from './connection.ts';
import { consoleSink } from './console-output.ts';
import { lineOfPart } from './paths.ts';
import type { LaunchArguments } from './protocol.ts';

/** Runs flow tests of one project, and gives the exit code. */
export async function launchTests(
  connection: Connection,
  { program = '.', env, tests = [{ file: program }] }: LaunchArguments,
  observers: readonly Observer[],
): Promise<number> {
  const options = { environment: env || undefined, observers, sink: consoleSink(connection) };
  const steps = [...loadProject(program, options).flows.values()].flatMap((flow) =>
    flow.exclude ? [] : stepsOf(flow),
  );
  const attempts = new Map<string, number>();
  let [passed, failed] = [0, 0];
  for (const { file, titles } of tests) {
    for await (const result of runTests(file, { ...options, filter: (title) => titles?.includes(title) ?? true })) {
      for (const [step, count] of result.covered) attempts.set(keyOf(step), (attempts.get(keyOf(step)) ?? 0) + count);
      const lines = result.failures.flatMap((failure) => failureLines(failure));
      if (lines.length > 0) failed++;
      else passed++;
      connection.print(
        lines.length > 0 ? 'stderr' : 'stdout',
        [`${lines[0] ? '✗' : '✓'} ${result.title}`, ...lines].join('\n'),
      );
      connection.notify('millrace/testResult', { ...plainResult(result), testFile: file });
    }
  }
  // The steps that an anchor repeats are one step in the text.
  const written = new Map(steps.filter(({ exclude }) => !exclude).map((step) => [keyOf(step), step]));
  connection.notify('millrace/testCoverage', {
    steps: [...written].map(([key, step]) => ({ ...lineOfPart(step), attempts: attempts.get(key) ?? 0 })),
  });
  connection.print('stdout', `${passed} passed, ${failed} failed`);
  return failed > 0 || passed === 0 ? 1 : 0;
}

function keyOf({ $file, $node }: Step): string {
  return `${$node.start} ${$file.path}`;
}
