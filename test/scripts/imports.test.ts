import assert from 'node:assert/strict';
import { isBuiltin } from 'node:module';
import { importGraph } from '../../scripts/import-graph.ts';
import { findFiles } from '../../scripts/paths.ts';

const isEditorLibrary = (target) => /^(vscode($|-language|-jsonrpc)|@vscode\/)/.test(target);
const pureBuiltins = /^node:(crypto|path|buffer|util|url|querystring|string_decoder|zlib|stream|events|vm)\b/;
const inFolders = (target, ...folders) => folders.some((folder) => target.startsWith(`${folder}/`));

describe('imports', () => {
  let imports;

  before(async () => {
    const graph = await importGraph(findFiles('{language,server,runner,client}/**/*.{ts,tsx}'));
    imports = Object.entries(graph).flatMap(([file, input]) =>
      input.imports.map(({ path }) => ({ file, target: path })),
    );
    assert.ok(imports.length > 0);
  });

  function assertNone(folder, isForbidden) {
    const found = imports.filter(({ file, target }) => inFolders(file, folder) && isForbidden(target, file));
    assert.deepEqual(found, []);
  }

  it('keep language pure', () => {
    assertNone('language', (target) => inFolders(target, 'server', 'runner', 'client') || isEditorLibrary(target));
    assertNone('language', (target) => target === 'undici' || (isBuiltin(target) && !pureBuiltins.test(target)));
  });

  it('keep the server apart from the runner and the client', () => {
    assertNone('server', (target) => inFolders(target, 'runner', 'client') || target === 'vscode');
  });

  it('let the runner reach the server only to start it', () => {
    assertNone('runner', (target) => inFolders(target, 'client') || target === 'vscode');
    assertNone('runner', (target, file) => {
      return inFolders(target, 'server') && !(target === 'server/main.ts' && inFolders(file, 'runner/cli'));
    });
  });

  it('give the client only types, language/graph and the wording that it uses', () => {
    const isAllowed = (target) => inFolders(target, 'language/graph') || target === 'language/wording.ts';
    assertNone('client', (target) => inFolders(target, 'server', 'runner', 'language') && !isAllowed(target));
  });

  it('keep scripts and tests out of the product', () => {
    for (const folder of ['language', 'server', 'runner', 'client']) {
      assertNone(folder, (target) => inFolders(target, 'scripts', 'test'));
    }
  });
});
