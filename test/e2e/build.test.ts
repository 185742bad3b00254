import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { openEditor } from '../support/editor.ts';

const flows = `constants:
  store: 007
flows:
  hello:
    trigger: { http: { method: GET, path: /hello } }
    response: { body: "Store \${store}" }
`;

describe('building in VS Code', () => {
  let editor;
  after(() => editor?.close());

  it('lists the warnings, goes to the first or proceeds, and remembers each build', async () => {
    editor = await openEditor({ 'millrace.yaml': 'name: hello\n', 'hello.flow.yaml': flows });
    const { page } = editor;
    const dialog = page.locator('.monaco-dialog-box');
    await editor.openFile('hello.flow.yaml');
    await editor.runCommand('Millrace: Build');
    await dialog.getByText('hello.flow.yaml:2').waitFor();
    await editor.screenshots('build-warnings');
    await dialog.getByRole('button', { name: 'Go to Configuration' }).click();
    await editor.statusBar.getByText('Ln 2, Col 10').waitFor();

    await editor.runCommand('Millrace: Build');
    await dialog.getByRole('button', { name: 'Proceed' }).click();
    await page.locator('.notification-list-item', { hasText: 'Built' }).waitFor();
    assert.ok(existsSync(path.join(editor.folder, 'build/start.cjs')));

    await editor.runCommand('Millrace: Show Build History');
    await page.locator('.quick-input-list').getByText('Held for problems').first().waitFor();
    await editor.screenshots('build-history');
  });
});
