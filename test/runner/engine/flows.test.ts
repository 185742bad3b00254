import assert from 'node:assert/strict';
import path from 'node:path';
import { nameOf } from '../../../language/flow/model.ts';
import { loadProjects } from '../../../runner/host/load-project.ts';
import { judge } from '../../../runner/host/verdict.ts';
import { runTest } from '../../../runner/testing/run-test.ts';

// The language's behaviour, written in the language: each flow test in flows/ and examples/ is a test here.
for (const folder of [path.join(import.meta.dirname, 'flows'), path.join(import.meta.dirname, '../../../examples')]) {
  for (const project of loadProjects(folder)) {
    describe(`the flow tests of ${path.relative(folder, project.settings ? project.folder : project.files[0].path)}`, () => {
      it('has no errors', () => {
        assert.deepEqual(
          judge(project).errors.map(({ message }) => message),
          [],
        );
      });

      for (const test of project.tests) {
        it(nameOf(test), async () => {
          const { failures } = await runTest(project, test, {});
          assert.deepEqual(
            failures.map(({ message, expected, actual }) => ({ message, expected, actual })),
            [],
          );
        });
      }
    });
  }
}
