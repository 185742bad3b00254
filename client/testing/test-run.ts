import { randomUUID } from 'node:crypto';
import {
  debug,
  Disposable,
  Location,
  Position,
  TestMessage,
  TestRunProfileKind,
  Uri,
  workspace,
  type CancellationToken,
  type DebugSession,
  type TestController,
  type TestItem,
  type TestItemCollection,
  type TestRun,
  type TestRunRequest,
} from 'vscode';
import type { CustomEvents } from '../../runner/debug/protocol.ts';
import { onEvent } from '../debug/sessions.ts';
import { StepCoverage } from './coverage.ts';

type Result = CustomEvents['millrace/testResult'];

const itemsOf = (items: TestItemCollection) => Array.from(items, ([, item]) => item);
const pathOf = (test: TestItem) => test.uri!.fsPath;

export async function runTests(
  controller: TestController,
  request: TestRunRequest,
  projectOf: (file: TestItem) => string | undefined,
  token: CancellationToken,
): Promise<void> {
  const { include = itemsOf(controller.items), exclude = [], profile } = request;
  const chosen = include
    .flatMap((item) => (item.parent ? item : itemsOf(item.children)))
    .filter((test) => !exclude.includes(test) && !exclude.includes(test.parent!));
  const run = controller.createTestRun(request);
  for (const test of chosen) run.enqueued(test);
  try {
    for (const tests of Map.groupBy(chosen, (test) => projectOf(test.parent!)).values()) {
      if (!token.isCancellationRequested) await runProject(run, tests, profile?.kind, token);
    }
  } finally {
    run.end();
  }
}

/** One debug session for each project, since each has its own environments. */
async function runProject(
  run: TestRun,
  tests: readonly TestItem[],
  kind: TestRunProfileKind | undefined,
  token: CancellationToken,
): Promise<void> {
  const testRun = randomUUID();
  const isOurs = (session: DebugSession) => session.configuration.testRun === testRun;
  const waiting = new Set(tests);
  const ended = Promise.withResolvers<void>();
  const listeners = [
    onEvent('millrace/testResult', (result, session) => isOurs(session) && report(run, waiting, result)),
    onEvent('millrace/testCoverage', ({ steps }, session) => {
      if (!isOurs(session) || kind !== TestRunProfileKind.Coverage) return;
      for (const [file, own] of Map.groupBy(steps, (step) => step.file)) run.addCoverage(new StepCoverage(file, own));
    }),
    debug.onDidStartDebugSession((session) => {
      if (isOurs(session)) listeners.push(token.onCancellationRequested(() => debug.stopDebugging(session)));
    }),
    debug.onDidTerminateDebugSession((session) => isOurs(session) && ended.resolve()),
  ];
  const noDebug = kind !== TestRunProfileKind.Debug;
  const launch = {
    type: 'millrace',
    request: 'launch',
    name: 'Flow Tests',
    program: pathOf(tests[0]!),
    tests: [...Map.groupBy(tests, pathOf)].map(([file, own]) => ({ file, titles: own.map(({ id }) => id) })),
    testRun,
    ...(noDebug && { internalConsoleOptions: 'neverOpen' }),
  };
  const quiet = { suppressDebugToolbar: noDebug, suppressDebugStatusbar: noDebug, suppressDebugView: noDebug };
  try {
    const folder = workspace.getWorkspaceFolder(tests[0]!.uri!);
    if (await debug.startDebugging(folder, launch, { noDebug, testRun: run, ...quiet })) await ended.promise;
  } finally {
    Disposable.from(...listeners).dispose();
    for (const test of waiting) run.skipped(test);
  }
}

function report(run: TestRun, waiting: Set<TestItem>, result: Result): void {
  const ofFile = [...waiting].filter((each) => pathOf(each) === result.testFile);
  const test = ofFile.find(({ id }) => id === result.title);
  const messages = result.failures.map(messageOf);
  for (const each of test ? [test] : ofFile) waiting.delete(each);
  // A result that is no test's says that the project has errors.
  if (!test) return ofFile.forEach((each) => run.errored(each, messages));
  for (const line of result.log) run.appendOutput(`${line}\r\n`, undefined, test);
  if (result.passed) run.passed(test, result.duration);
  else run.failed(test, messages, result.duration);
}

function messageOf({ message, expected, actual, file, line, column }: Result['failures'][number]): TestMessage {
  const shown = expected === undefined ? new TestMessage(message) : TestMessage.diff(message, expected, actual ?? '');
  shown.location = new Location(Uri.file(file), new Position(line - 1, column - 1));
  return shown;
}
