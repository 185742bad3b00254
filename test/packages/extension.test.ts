import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import JSZip from 'jszip';
import { packExtension } from '../../scripts/packaging.ts';
import { builtFile } from '../support/built.ts';
import { placeOrder } from '../support/orders.ts';
import { runProcess } from '../support/processes.ts';
import { temporaryFolder, writeFiles } from '../support/temporary.ts';

describe('the .vsix', () => {
  const folder = temporaryFolder();
  const unpacked = (file) => path.join(folder, 'extension', file);
  let vsix;
  let files;

  before(async function () {
    this.timeout(180_000);
    builtFile('extension.cjs');
    vsix = await packExtension(folder);
    const entries = (await JSZip.loadAsync(readFileSync(vsix))).file(/^extension\//);
    for (const entry of entries) writeFiles(folder, { [entry.name]: await entry.async('nodebuffer') });
    files = entries.map(({ name }) => name.slice('extension/'.length));
  });

  it('is under 15 MB, with no native code, sources or tests', () => {
    assert.ok(statSync(vsix).size < 15_000_000);
    assert.deepEqual(
      files.filter((file) => /\.(node|tsx?|map)$|node_modules|\.cache/.test(file)),
      [],
    );
  });

  it('holds every file that its manifest names', () => {
    const { main, icon, contributes } = JSON.parse(readFileSync(unpacked('package.json'), 'utf8'));
    const named = JSON.stringify([main, icon, contributes]).match(
      /(?<="(\.\/)?)(client|dist|schemas|syntaxes)\/[^"]+/g,
    );
    assert.ok(named.includes('dist/extension.cjs'));
    assert.deepEqual(
      named.filter((file) => !files.includes(file)),
      [],
    );
  });

  it('loads every library with no node_modules in reach', async () => {
    // The language client needs the `vscode` module, so the editor's tests load that one.
    const libraries = files.filter((file) => file.startsWith('dist/lib/') && !file.includes('vscode-languageclient'));
    assert.ok(libraries.includes('dist/lib/js-yaml.js'));
    const loadAll = 'for (const file of process.argv.slice(1)) Object.values(require(file)).forEach((load) => load());';
    const { code, stderr } = await runProcess(process.execPath, ['-e', loadAll, ...libraries.map(unpacked)], {
      cwd: folder,
    });
    assert.equal(code, 0, stderr);
  });

  it('runs an example', async () => {
    assert.match((await placeOrder(process.execPath, unpacked('dist/cli.js'))).consumed, /Recorded A-1001/);
  });

  it('makes whole projects from the templates that it ships', async () => {
    const project = temporaryFolder();
    const args = [unpacked('dist/cli.js'), 'init', project, '--template', 'files', '--json'];
    const { stdout } = await runProcess(process.execPath, args);
    assert.ok(JSON.parse(stdout).files.includes('sample.csv'));
    assert.ok(files.includes('examples/estate/estate.xml'));
  });

  it('carries the licences of what it bundles, and of what that depends on', () => {
    const notices = readFileSync(unpacked('dist/third-party-notices.txt'), 'utf8');
    assert.match(notices, /^js-yaml \d[^=]+Permission is hereby granted/m);
    assert.match(notices, /^vscode-jsonrpc \d/m);
    assert.doesNotMatch(notices, /^mocha \d/m);
  });
});
