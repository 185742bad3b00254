import assert from 'node:assert/strict';
import path from 'node:path';
import { findFiles, root } from '../../scripts/paths.ts';
import { provide } from '../../scripts/setup/needs.ts';
import { tools } from '../../scripts/setup/system.js';
import { need } from '../needs/actionlint.ts';
import { runProcess } from '../support/processes.ts';

describe('the GitHub Actions workflow', () => {
  it('passes actionlint', async () => {
    provide(need);
    const actionlint = path.join(tools, 'actionlint/bin/actionlint');
    const linted = await runProcess(actionlint, findFiles('.github/workflows/*.yml'), { cwd: root });
    assert.deepEqual(linted, { code: 0, stdout: '', stderr: '' });
  });
});
