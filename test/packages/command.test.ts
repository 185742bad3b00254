import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };
import { packCommand } from '../../scripts/packaging.ts';
import { root } from '../../scripts/paths.ts';
import { npmArguments } from '../../scripts/setup/dependencies.js';
import { builtFile } from '../support/built.ts';
import { placeOrder } from '../support/orders.ts';
import { runProcess } from '../support/processes.ts';
import { temporaryFolder } from '../support/temporary.ts';

/** The npm that runs the tests leaves its settings in the environment. A user's shell has none of these. */
const asInShell = { npm_config_global_prefix: undefined, npm_config_local_prefix: undefined };

/** Installs the command outside the checkout, and returns what starts it. */
async function installGlobally(source) {
  const prefix = temporaryFolder();
  const args = npmArguments('install', '--global', '--prefix', prefix, '--prefer-offline', '--no-audit', source);
  const { code, stderr } = await runProcess(process.execPath, args, { cwd: prefix, env: asInShell });
  assert.equal(code, 0, stderr);
  if (process.platform !== 'win32') return [path.join(prefix, 'bin/millrace')];
  return [process.execPath, path.join(prefix, 'node_modules/millrace', manifest.bin.millrace)];
}

/** A repository of the files as they are now, committed or not. */
function repositoryOfCheckout() {
  const folder = temporaryFolder();
  for (const name of readdirSync(root).filter(
    (name) => !/^(node_modules|dist|\.git|\.tools|\.vscode-test)$/.test(name),
  )) {
    cpSync(path.join(root, name), path.join(folder, name), { recursive: true });
  }
  const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'].flatMap((s) => ['-c', s]);
  for (const args of [['init'], ['add', '.'], ['commit', '--message', 'All']]) {
    execFileSync('git', [...settings, ...args], { cwd: folder, stdio: 'pipe' });
  }
  return folder;
}

describe('the millrace command', function () {
  this.timeout(280_000);

  it('depends on no package, since all are bundled', () => {
    assert.equal(manifest.dependencies, undefined, 'Add libraries with "npm install --save-dev".');
  });

  it('installs from its tarball and runs an example', async () => {
    const { consumed } = await placeOrder(...(await installGlobally(packCommand(temporaryFolder()))));
    assert.match(consumed, /Recorded A-1001/);
  });

  it('installs from a git URL and runs an example', async () => {
    const { consumed } = await placeOrder(...(await installGlobally(`git+${pathToFileURL(repositoryOfCheckout())}`)));
    assert.match(consumed, /Recorded A-1001/);
  });

  it('refuses too old a Node in one line', async () => {
    const pretend = `data:text/javascript,Object.defineProperty(process.versions, 'node', { value: '22.9.0' })`;
    assert.deepEqual(await runProcess(process.execPath, ['--import', pretend, builtFile('cli.js'), '--help']), {
      code: 1,
      stdout: '',
      stderr: 'millrace needs Node 22.22.0 or later, and this is Node 22.9.0.\n',
    });
  });
});
