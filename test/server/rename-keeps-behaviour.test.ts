import assert from 'node:assert/strict';
import path from 'node:path';
import { parseFile } from '../../language/project/parsed-file.ts';
import { createProject } from '../../language/project/project.ts';
import { applyEdits } from '../../language/source/span.ts';
import { loadProject } from '../../runner/host/load-project.ts';
import { runTest } from '../../runner/testing/run-test.ts';
import { root } from '../../scripts/paths.ts';
import { isDeclaration, mentionsIn } from '../../server/symbols/mentions.ts';
import { renameEdits } from '../../server/symbols/rename-edits.ts';

const declarationsIn = (project) => project.files.flatMap((file) => mentionsIn(file).all).filter(isDeclaration);

function edited(project, edits) {
  const files = project.files.map(({ kind, path: name, text }) =>
    parseFile(kind, {
      path: name,
      text: applyEdits(
        text,
        edits.filter(({ file }) => file === name),
      ),
    }),
  );
  return createProject(project.folder, files);
}

describe('renaming every name in a project', () => {
  for (const file of ['runner/engine/flows/calls.flow.yaml', 'language/rules/samples/handlers.flow.yaml']) {
    it(`leaves the tests of ${path.basename(file)} passing`, async () => {
      let project = loadProject(path.join(root, 'test', file));
      for (const index of declarationsIn(project).keys()) {
        project = edited(project, renameEdits(declarationsIn(project)[index], `renamed${index}`, project));
      }
      assert.ok(declarationsIn(project).every(({ name }) => name.startsWith('renamed')) && project.tests.length > 0);
      for (const test of project.tests) {
        assert.deepEqual(
          (await runTest(project, test)).failures.map(({ message }) => message),
          [],
        );
      }
    });
  }
});
