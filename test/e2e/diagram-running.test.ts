import assert from 'node:assert/strict';
import { DiagramPage } from '../support/diagram.ts';
import { openEditor } from '../support/editor.ts';
import { freePort } from '../support/processes.ts';

const flows = `flows:
  placeOrder:
    trigger:
      http: { method: POST, path: /orders }
    params:
      amount: number
    steps:
      - when: amount > 10000
        stop: { error: TOO_LARGE }
      - publish: { queue: orders.new }
      - publish: { queue: orders.audit }
    response:
      status: 202

  recordOrder:
    trigger:
      queue: { name: orders.new }
    steps:
      - log: Recorded
`;

describe('the diagram of a running project in VS Code', () => {
  let editor, diagram, port;

  before(async () => {
    port = await freePort();
    const settings = `connectors:\n  api: { type: listener, port: ${port} }\n`;
    editor = await openEditor({ 'orders.flow.yaml': flows, 'millrace.yaml': settings });
    diagram = new DiagramPage(editor);
    await diagram.open('orders.flow.yaml');
  });
  after(() => editor?.close());

  async function order(amount) {
    const headers = { 'content-type': 'application/json' };
    return (
      await fetch(`http://127.0.0.1:${port}/orders`, { method: 'POST', headers, body: JSON.stringify({ amount }) })
    ).status;
  }

  it('sets a breakpoint on a node, and shows the run that is paused there', async () => {
    await diagram.node('Publish, to orders.new').click();
    await diagram.button('Toggle breakpoint').click();
    await editor.page.locator('.glyph-margin-widgets .codicon-debug-breakpoint').waitFor();
    await editor.line('flows:').click();
    await diagram.press('F5');
    await editor.page.locator('.repl').getByText(`127.0.0.1:${port}`).first().waitFor();

    const answered = order(5);
    await diagram.nodeThatIs('paused', 'Publish, to orders.new, has a breakpoint').waitFor();
    await editor.screenshots('diagram-paused');
    await diagram.node('Publish, to orders.new').click();
    await diagram.press('b');
    await diagram.find('.breakpoint').waitFor({ state: 'detached' });
    await diagram.press('F5');
    assert.equal(await answered, 202);
    await diagram.find('.paused').waitFor({ state: 'detached' });
  });

  it('counts runs, and shows failures in red', async () => {
    assert.deepEqual([await order(7), await order(20_000)], [202, 422]);
    await diagram.node('Log, Recorded, 2 runs').waitFor();
    await diagram.nodeThatIs('has-failed', 'Stop, TOO_LARGE, 1 run, 1 failure').waitFor();
    await editor.screenshots('diagram-running');
  });

  it('shows the depth of each queue in the project', async () => {
    await diagram.button('Project').click();
    await diagram.node('Queue: orders.audit, Queue on broker, 2 messages waiting').waitFor();
    await editor.screenshots('diagram-running-project');
    await diagram.button('Flows').click();
  });

  it('lights the path of the run that is picked in the Runs view', async () => {
    await editor.runCommand('Focus on Runs View');
    await editor.page.locator('.sidebar .monaco-list-row', { hasText: 'TOO_LARGE' }).click();
    await diagram.nodeThatIs('dim', 'Publish, to orders.new').waitFor();
    await diagram.nodeThatIs('lit', 'Params').waitFor();
    assert.match(await diagram.node('Stop').getAttribute('aria-label'), /failed in the picked run/);
    await editor.screenshots('diagram-run');
  });

  it('clears the counts when the run is stopped', async () => {
    await editor.runCommand('Debug: Stop');
    await diagram.find('.badge.count').first().waitFor({ state: 'detached' });
  });
});
