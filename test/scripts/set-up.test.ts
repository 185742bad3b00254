import assert from 'node:assert/strict';
import path from 'node:path';
import { root } from '../../scripts/paths.ts';
import { isAtLeast } from '../../scripts/setup/versions.js';
import { runProcess } from '../support/processes.ts';
import { temporaryFolder } from '../support/temporary.ts';

/** Asks for programs on a machine that has no installer. */
function provideWithNothing(need) {
  const script = `import { provide } from './needs.ts'; import { explainSetUpErrors } from './system.js';
    explainSetUpErrors(); provide(${JSON.stringify(need)});`;
  const options = { cwd: path.join(root, 'scripts/setup'), env: { PATH: temporaryFolder() } };
  return runProcess(process.execPath, ['--no-warnings', '--input-type=module', '-e', script], options);
}

describe('set-up', () => {
  it('compares versions part by part, as numbers', () => {
    const versions = ['20.30.0', '22.9.9', '22.22.0', '22.22.3', '22.100.0', '24.0.0-nightly'];
    assert.deepEqual(
      versions.filter((version) => isAtLeast(version, '22.22.0')),
      versions.slice(2),
    );
  });

  it('names the conda-forge package and its installer when there is none', async () => {
    const { code, stderr } = await provideWithNothing({ conda: { absent: ['actionlint'] } });
    assert.equal(code, 1);
    assert.match(stderr, /^actionlint must come from conda-forge\. Install micromamba.*\n$/);
  });

  it("names Debian's packages when it cannot install them", async () => {
    const { code, stderr } = await provideWithNothing({ debian: ['chromium', 'kcat'] });
    assert.equal(code, 1);
    assert.match(stderr, /^These tests need Debian.* chromium kcat\..*\n$/);
  });
});
