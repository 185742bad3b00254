import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { showFile, when, workspaceFile } from '../../support/editor-api.ts';

const flow = (...steps) =>
  `flows:\n  draft:\n    params:\n      id: text\n    steps:\n${steps.map((step) => `      - ${step}\n`).join('')}`;
const errorsOf = (uri) =>
  vscode.languages.getDiagnostics(uri).filter(({ severity }) => severity === vscode.DiagnosticSeverity.Error);
const whenErrors = (uri, count) =>
  when(vscode.languages.onDidChangeDiagnostics, () => errorsOf(uri).length === count && errorsOf(uri));
const at = (document, text, shift = 0) => document.positionAt(document.getText().indexOf(text) + shift);

describe('the language server', () => {
  let editor;

  async function write(text) {
    await editor.edit((edit) => edit.replace(new vscode.Range(0, 0, editor.document.lineCount, 0), text));
    return editor.document;
  }

  before(async () => (editor = await showFile('draft.flow.yaml', flow('log: ${id}'))));
  after(async () => {
    await vscode.window.showTextDocument(editor.document);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    await vscode.workspace.fs.delete(workspaceFile('draft.flow.yaml'));
  });

  it('marks a mistake as it is typed, and clears it by a quick fix', async () => {
    const document = await write(flow('log: ${idd}'));
    const [{ range }] = await whenErrors(document.uri, 1);
    assert.equal(document.getText(range), 'idd');
    const [fix] = await vscode.commands.executeCommand(
      'vscode.executeCodeActionProvider',
      document.uri,
      range,
      'quickfix',
    );
    await vscode.workspace.applyEdit(fix.edit);
    await whenErrors(document.uri, 0);
    assert.equal(document.getText(), flow('log: ${id}'));
  });

  it('leads from a queue to its consumer in another file', async () => {
    const document = await write(flow('publish: { queue: orders.new }'));
    const [target] = await vscode.commands.executeCommand(
      'vscode.executeDefinitionProvider',
      document.uri,
      at(document, 'orders'),
    );
    assert.equal(target.uri.path, workspaceFile('orders.flow.yaml').path);
  });

  it('renames a param', async () => {
    const document = await write(flow('log: ${id}'));
    await vscode.workspace.applyEdit(
      await vscode.commands.executeCommand(
        'vscode.executeDocumentRenameProvider',
        document.uri,
        at(document, '{id', 1),
        'key',
      ),
    );
    assert.equal(document.getText(), flow('log: ${key}').replace('id: text', 'key: { type: text, path: id }'));
  });

  it('outlines a file', async () => {
    const [flows] = await vscode.commands.executeCommand('vscode.executeDocumentSymbolProvider', editor.document.uri);
    assert.equal(flows.children[0].name, 'draft');
  });

  it('colours names by meaning', async () => {
    const { uri } = await write(flow('log: ${id}'));
    const { tokenTypes } = await vscode.commands.executeCommand('vscode.provideDocumentSemanticTokensLegend', uri);
    const { data } = await vscode.commands.executeCommand('vscode.provideDocumentSemanticTokens', uri);
    assert.deepEqual(
      [3, 8, 13].map((index) => tokenTypes[data[index]]),
      ['function', 'parameter', 'parameter'],
    );
  });

  it('follows a file that is written, and its folder that is deleted, behind its back', async () => {
    const uri = workspaceFile('unopened/a.flow.yaml');
    await vscode.workspace.fs.writeFile(uri, Buffer.from('flws: {}'));
    await whenErrors(uri, 1);
    await vscode.workspace.fs.delete(workspaceFile('unopened'), { recursive: true });
    await whenErrors(uri, 0);
  });
});
