import assert from 'node:assert/strict';
import { renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { connect } from '../support/language-server.ts';
import { temporaryFolder, writeFiles } from '../support/temporary.ts';

const flow = (name, step = 'log: hi') => `flows:\n  ${name}:\n    steps:\n      - ${step}\n`;
const faulty = flow('a', 'wait: soon');
const errorsIn = (diagnostics) => diagnostics.filter(({ severity }) => severity === 1);
const hasErrors = (diagnostics) => errorsIn(diagnostics).length > 0;
const isClean = (diagnostics) => !hasErrors(diagnostics);
const changed = (client, ...files) =>
  client.notify('workspace/didChangeWatchedFiles', {
    changes: files.map((file) => ({ uri: client.uri(file), type: 2 })),
  });

describe('the workspace', () => {
  it('reports on files that were never opened', async () => {
    const client = await connect({ 'deep/down/a.flow.yaml': faulty });
    const [error] = errorsIn(await client.diagnostics('deep/down/a.flow.yaml'));
    assert.equal(error.code, 'invalid-value');
    assert.equal(client.textAt('deep/down/a.flow.yaml', error.range), 'soon');
  });

  it('puts unsaved text over the disk, until the file is closed', async () => {
    const client = await connect({ 'a.flow.yaml': faulty });
    await client.open('a.flow.yaml', flow('a'));
    await changed(client, 'a.flow.yaml');
    assert.deepEqual(errorsIn(await client.diagnostics('a.flow.yaml')), []);
    await client.close('a.flow.yaml');
    await client.diagnostics('a.flow.yaml', hasErrors);
  });

  it('follows files and folders as they are created, moved and deleted', async () => {
    const client = await connect();
    writeFiles(client.folder, { 'one/a.flow.yaml': faulty });
    await changed(client, 'one');
    await client.diagnostics('one/a.flow.yaml', hasErrors);
    renameSync(path.join(client.folder, 'one'), path.join(client.folder, 'two'));
    await changed(client, 'one', 'two');
    await client.diagnostics('one/a.flow.yaml', isClean);
    await client.diagnostics('two/a.flow.yaml', hasErrors);
    rmSync(path.join(client.folder, 'two/a.flow.yaml'));
    await changed(client, 'two/a.flow.yaml');
    await client.diagnostics('two/a.flow.yaml', isClean);
  });

  it('follows workspace folders as they are added and removed', async () => {
    const client = await connect();
    const folder = temporaryFolder({ 'a.flow.yaml': faulty });
    const [file, folders] = [path.join(folder, 'a.flow.yaml'), [{ uri: client.uri(folder), name: 'other' }]];
    await client.notify('workspace/didChangeWorkspaceFolders', { event: { added: folders, removed: [] } });
    await client.diagnostics(file, hasErrors);
    await client.notify('workspace/didChangeWorkspaceFolders', { event: { added: [], removed: folders } });
    await client.diagnostics(file, isClean);
  });

  it('checks the whole project of a file outside the folders, while it is open', async () => {
    const client = await connect();
    const folder = temporaryFolder({ 'millrace.yaml': '', 'in/b.flow.yaml': flow('b'), 'a.flow.yaml': faulty });
    await client.open(path.join(folder, 'in/b.flow.yaml'));
    await client.diagnostics(path.join(folder, 'a.flow.yaml'), hasErrors);
    await client.close(path.join(folder, 'in/b.flow.yaml'));
    await client.diagnostics(path.join(folder, 'a.flow.yaml'), isClean);
  });

  it('leaves hidden folders and installed packages alone', async () => {
    const client = await connect({
      '.old/a.flow.yaml': faulty,
      'node_modules/x/a.flow.yaml': faulty,
      'z.flow.yaml': faulty,
    });
    await changed(client, '.old', 'node_modules/x/a.flow.yaml');
    await client.open('z.flow.yaml');
    await client.diagnostics('z.flow.yaml');
    assert.deepEqual([...new Set(client.published.map(({ uri }) => client.nameOf(uri)))], ['z.flow.yaml']);
  });

  it('knows a file with an odd path under any spelling of its URI', async () => {
    const file = 'My Flows (é)/order copy #2.flow.yaml';
    const client = await connect({ [file]: faulty, 'My Flows (é)/millrace.yaml': '' });
    await client.diagnostics(file, hasErrors);
    await client.open(file, flow('a'));
    assert.deepEqual(errorsIn(await client.diagnostics(file)), []);
  });

  for (const uri of ['file:///C:/Users/Zo%C3%AB/a.flow.yaml', 'untitled:Untitled-1']) {
    it(`answers for ${uri} in the client's own spelling`, async () => {
      const client = await connect();
      await client.open(uri, faulty);
      await client.diagnostics(uri, hasErrors);
      assert.equal(client.published.at(-1).uri, uri);
    });
  }

  it('answers a burst of edits once', async () => {
    const client = await connect({ 'a.flow.yaml': flow('a') });
    await client.open('a.flow.yaml');
    await client.diagnostics('a.flow.yaml');
    const before = client.published.length;
    for (let count = 0; count < 50; count++) void client.open('a.flow.yaml', flow('a', `log: ${count}`));
    await client.diagnostics('a.flow.yaml');
    assert.equal(client.published.length - before, 1);
  });
});
