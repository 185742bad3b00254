import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { openEditor } from '../support/editor.ts';

const proxy = `<proxy xmlns="http://ws.apache.org/ns/synapse" name="Quotes" transports="http">
  <target><inSequence><class name="com.example.Pricer"/><respond/></inSequence></target>
</proxy>`;

describe('importing in VS Code', () => {
  let editor;
  after(() => editor?.close());

  async function importOpenFile(name) {
    await editor.openFile(name);
    await editor.runCommand('Millrace: Import from Mule, WSO2 or OpenAPI');
    await editor.page.getByPlaceholder('Mule 3, WSO2').waitFor();
    await editor.pick(name);
    await editor.page.getByPlaceholder('Where?').waitFor();
    await editor.pick(`In ${path.basename(editor.folder)}`);
  }

  it('says what a file of another kind is, then imports a proxy and shows the summary', async () => {
    editor = await openEditor({ 'quotes.xml': proxy, 'page.xml': '<html/>' });
    const { page } = editor;
    await importOpenFile('page.xml');
    await page.locator('.notification-list-item', { hasText: 'page.xml' }).waitFor();
    assert.deepEqual(readdirSync(editor.folder).sort(), ['page.xml', 'quotes.xml']);

    await importOpenFile('quotes.xml');
    await editor.line('notImported').first().waitFor();
    await page.locator('.panel .view-line', { hasText: 'quotes.xml:2' }).first().waitFor();
    await editor.screenshots('import');
  });
});
