import assert from 'node:assert/strict';
import { Test } from 'mocha';
import { runEditorSuite } from '../support/editor-suite.ts';

describe('inside VS Code', function () {
  let outcomes;

  // Each test that ran in the extension host is reported here as one of this suite's own.
  before(async function () {
    this.timeout(280_000);
    outcomes = await runEditorSuite();
    for (const { title, failure } of outcomes) {
      this.test.parent.addTest(new Test(title, () => assert.ok(failure === undefined, failure)));
    }
  });

  it('the suite finds its tests', () => assert.notEqual(outcomes.length, 0));
});
