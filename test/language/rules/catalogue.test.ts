import assert from 'node:assert/strict';
import { catalogue } from '../../../language/rules/catalogue.ts';
import { checkProject } from '../../../language/rules/check.ts';
import { isSerious, projectOf } from './checking.ts';

describe('the examples of each diagnostic', () => {
  for (const [code, { severity, bad, good }] of Object.entries(catalogue)) {
    it(code, () => {
      const found = checkProject(projectOf(bad)).filter((each) => isSerious(each) || each.code === code);
      assert.deepEqual(
        found.map((each) => [each.code, each.severity]),
        [[code, severity]],
      );
      assert.deepEqual(checkProject(projectOf(good)), []);
    });
  }
});
