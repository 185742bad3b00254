import assert from 'node:assert/strict';
import { chmodSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { runProcess } from '../support/processes.ts';
import { temporaryFolder, writeFiles } from '../support/temporary.ts';

const loader = pathToFileURL(path.join(import.meta.dirname, '../../scripts/build/code-cache.ts'));

describe('the cache of compiled code', () => {
  it('never stands in for a changed bundle, and is used only where it is safe', async () => {
    const cwd = temporaryFolder({
      'start.mjs': `import { loadBundle } from '${loader}'; loadBundle(import.meta.dirname + '/main.js', 'run');`,
      'main.js': "console.log(require('./lib/a.js')());",
      'lib/a.js': 'module.exports = () => 1;',
    });
    const temporary = temporaryFolder();
    const env = { TMPDIR: temporary, TEMP: temporary };
    const output = async () => (await runProcess(process.execPath, ['start.mjs'], { cwd, env })).stdout.trim();
    assert.equal(await output(), '1');
    const cache = path.join(
      temporary,
      readdirSync(temporary).find((name) => name.startsWith('millrace')),
    );
    const files = () => readdirSync(cache).map((name) => path.join(cache, name));
    assert.deepEqual([files().length, await output()], [2, '1']);

    // V8 itself compares only the length.
    writeFiles(cwd, { 'lib/a.js': 'module.exports = () => 2;' });
    assert.equal(await output(), '2');
    for (const file of files()) writeFileSync(file, 'rubbish');
    assert.equal(await output(), '2');

    for (const file of files()) rmSync(file);
    chmodSync(cache, 0o777);
    assert.deepEqual([await output(), files().length], ['2', process.getuid ? 0 : 2]);
  });
});
