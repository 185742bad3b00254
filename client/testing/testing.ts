import { posix } from 'node:path';
import { TestRunProfileKind, tests, Uri, workspace, type TestItem } from 'vscode';
import { State } from 'vscode-languageclient/node';
import type { TestFile } from '../../server/running/protocol.ts';
import type { Feature } from '../feature.ts';
import { StepCoverage } from './coverage.ts';
import { runTests } from './test-run.ts';

/** Flow tests in the Testing panel. The language server finds them, and the debug adapter runs them. */
export const testing: Feature = (context, server) => {
  const controller = tests.createTestController('millrace', 'Flow Tests');
  const projectOf = new WeakMap<TestItem, string>();

  function itemOf({ uri: id, project, tests: found }: TestFile): TestItem {
    const uri = Uri.parse(id);
    const file = controller.items.get(id) ?? controller.createTestItem(id, posix.basename(uri.path), uri);
    file.description = posix.dirname(workspace.asRelativePath(uri)).replace(/^\.$/, '');
    projectOf.set(file, project);
    const byName = new Map(found.map(({ name, range }) => [name, range]));
    file.children.replace(
      Array.from(byName, ([name, range]) => {
        const test = file.children.get(name) ?? controller.createTestItem(name, name, uri);
        test.range = server.protocol2CodeConverter.asRange(range);
        return test;
      }),
    );
    return file;
  }

  async function discover(): Promise<void> {
    controller.items.replace((await server.sendRequest<TestFile[]>('millrace/tests')).map(itemOf));
  }

  controller.resolveHandler = controller.refreshHandler = discover;
  for (const kind of ['Run', 'Debug', 'Coverage'] as const) {
    const profile = controller.createRunProfile(
      kind,
      TestRunProfileKind[kind],
      (request, token) => runTests(controller, request, (file) => projectOf.get(file), token),
      true,
    );
    if (kind === 'Coverage')
      profile.loadDetailedCoverage = async (_, file) => (file instanceof StepCoverage ? file.steps : []);
  }
  context.subscriptions.push(
    controller,
    server.onNotification('millrace/testsChanged', discover),
    // The marks beside an open file's tests must be there before the panel has been opened.
    server.onDidChangeState(({ newState }) => newState === State.Running && discover()),
  );
};
