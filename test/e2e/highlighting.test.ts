import assert from 'node:assert/strict';
import { openEditor } from '../support/editor.ts';
import { copyOfExample } from '../support/examples.ts';
import { until } from '../support/messaging/transport.ts';

describe('a flow file in VS Code', () => {
  let editor;

  before(async () => {
    editor = await openEditor(copyOfExample('orders'));
    await editor.openFile('orders.flow.yaml');
  });
  after(() => editor?.close());

  it('shows an expression in another colour than the text around it', async () => {
    const piece = (text) => editor.line('log: Recorded').getByText(text, { exact: true });
    const colourOf = (text) => piece(text).evaluate((span) => getComputedStyle(span).color);
    await editor.screenshots('highlighting');
    // A line is drawn again, for a moment with no colours, whenever the theme or its tokens change.
    const colours = async () => new Set(await Promise.all(['log', 'Recorded', '${', 'id'].map(colourOf)));
    await until(
      async () => (await colours()).size === 4,
      () => 'four colours',
    );
  });

  it('comments a line out with #', async () => {
    await editor.goTo(7);
    await editor.runCommand('Toggle Line Comment');
    assert.match(await editor.line('# id: text').innerText(), /^\s{6}#/);
  });
});
