import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import manifest from '../../../package.json' with { type: 'json' };
import { showFile, workspaceFile } from '../../support/editor-api.ts';

describe('the extension', () => {
  for (const name of ['orders.flow.yaml', 'millrace.yaml']) {
    it(`gives ${name} its language`, async () => assert.equal((await showFile(name)).document.languageId, 'millrace'));
  }

  it('takes .yml and test files, and leaves other YAML alone', async () => {
    const languageOf = async (name) => (await showFile(name, '')).document.languageId;
    assert.equal(await languageOf('shell.flow.yml'), 'millrace');
    assert.equal(await languageOf('shell.flowtest.yaml'), 'millrace');
    assert.equal(await languageOf('workflow.yaml'), 'yaml');
    for (const name of ['shell.flow.yml', 'shell.flowtest.yaml', 'workflow.yaml']) {
      await vscode.workspace.fs.delete(workspaceFile(name));
    }
  });

  it('registers every command that its manifest lists', async () => {
    const extension = vscode.extensions.getExtension(`${manifest.publisher}.${manifest.name}`);
    await extension.activate();
    const registered = await vscode.commands.getCommands();
    const listed = (manifest.contributes.commands ?? []).map(({ command }) => command);
    assert.deepEqual(
      listed.filter((command) => !registered.includes(command)),
      [],
    );
  });
});
