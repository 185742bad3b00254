import assert from 'node:assert/strict';
import { runCli, writeFiles } from '../support/cli.ts';
import { openEditor } from '../support/editor.ts';
import { until } from '../support/messaging/transport.ts';
import { freePort } from '../support/processes.ts';

describe('the first five minutes in VS Code', () => {
  let editor, page;
  const row = (text) => page.locator('.pane', { hasText: 'Queues' }).locator('.monaco-list-row', { hasText: text });
  const depthIs = (name, depth) => page.locator(`.monaco-list-row[aria-label^="${name}, depth ${depth}"]`).waitFor();
  const lens = (text) => page.locator('.codelens-decoration a', { hasText: text }).last().click();
  const answer = (button) => page.locator('.monaco-dialog-box').getByRole('button', { name: button }).click();
  const queue = async (...args) => {
    const { stdout, stderr } = await runCli(['queue', ...args, '--data', 'debugging', '--json'], {
      cwd: editor.folder,
    });
    return stdout ? JSON.parse(stdout) : assert.fail(stderr);
  };

  async function inline(text, action) {
    const button = row(text).first().getByRole('button', { name: action });
    // A row that is drawn again under a resting mouse hides its buttons.
    const press = () =>
      row(text)
        .first()
        .hover()
        .then(() => button.click({ timeout: 1000 }));
    await until(
      () =>
        press().then(
          () => true,
          () => false,
        ),
      () => action,
    );
  }

  async function type(text) {
    await page.keyboard.press('Control+A');
    await page.keyboard.press('Delete');
    await page.keyboard.type(text);
  }

  before(async () => {
    const launch = { type: 'millrace', request: 'launch', name: 'Run', port: 0, data: 'debugging' };
    const configurations = [{ ...launch, program: '${workspaceFolder}' }];
    editor = await openEditor({ '.vscode/launch.json': JSON.stringify({ configurations }) });
    page = editor.page;
  });
  after(() => editor?.close());

  it('has an empty Queues view that says what to do', async () => {
    await editor.runCommand('Millrace: Focus on Queues View');
    await page.getByText('Open a flow file to see the queues').waitFor();
  });

  it('makes a project from a template, and lists its queues', async () => {
    await page.locator('.pane', { hasText: 'Queues' }).getByRole('button', { name: 'New Project' }).click();
    await editor.pick('Starter');
    await editor.pick('In millrace');
    await editor.line('placeOrder').waitFor();
    await depthIs('orders.new.dlq', 0);
  });

  it('follows the data folder of a debug session, and sends a message', async () => {
    await editor.runCommand('Debug: Start Debugging');
    await page
      .locator('.repl')
      .getByText(/ready|listening/i)
      .first()
      .waitFor();
    await editor.runCommand('Millrace: Focus on Queues View');
    await inline('orders.new', 'Send Message');
    await page.locator('.codelens-decoration', { hasText: 'Send to orders.new' }).waitFor();
    await type('{"number":"A-1","amount":10.50}');
    await lens('Send to orders.new');
    await depthIs('orders.new.dlq', 1);
    for (const body of ['{"spam":true}', '{"order":9007199254740993}']) await queue('send', 'orders.new', body);
    await depthIs('orders.new.dlq', 3);
  });

  it('shows why a message failed, and retries it with an edit', async () => {
    await row('orders.new.dlq').click();
    await row('A-1').click({ position: { x: 60, y: 10 } });
    await editor.line(/reason:.*id.is.required/).waitFor();
    await editor.line('10.50').waitFor();
    await lens('Edit and Retry');
    await page.locator('.codelens-decoration', { hasText: 'Retry on orders.new' }).waitFor();
    await type('{"id":"A-1"}');
    await lens('Retry on orders.new');
    await answer('Retry');
    await page.locator('.repl').getByText('Recorded A-1').waitFor();
    await depthIs('orders.new.dlq', 2);
  });

  it('asks before it deletes, and redirects with the runner down', async () => {
    await editor.runCommand('Debug: Stop');
    await editor.runCommand('View: Toggle Panel Visibility');
    await editor.runCommand('Notifications: Clear All Notifications');
    await row('9007199254740993').click({ position: { x: 60, y: 10 } });
    await page.locator('.codelens-decoration', { hasText: 'Redirect' }).waitFor();
    await editor.screenshots('queues');
    await inline('spam', 'Delete');
    await answer('Cancel');
    assert.equal((await queue('peek', 'orders.new.dlq')).length, 2);
    await inline('spam', 'Delete');
    await answer('Delete');
    await depthIs('orders.new.dlq', 1);

    await lens('Redirect');
    await editor.pick('orders.new');
    await answer('Move');
    await depthIs('orders.new.dlq', 0);
    assert.equal((await queue('peek', 'orders.new'))[0].body, '{"order":9007199254740993}');
  });

  it('follows the chosen environment, and shows that its broker is down', async () => {
    const broker = { type: 'rabbitmq', url: `amqp://127.0.0.1:${await freePort()}` };
    const settings = { name: 'shop', environments: { staging: { connectors: { broker } } } };
    writeFiles(editor.folder, { 'millrace.yaml': JSON.stringify(settings) });
    await page.locator('.pane-header', { hasText: 'shop' }).waitFor();
    await editor.runCommand('Millrace: Choose Environment');
    await editor.pick('staging');
    await row('rabbitmq · down').waitFor();
    await row('RabbitMQ at 127.0.0.1').waitFor();
    await editor.screenshots('queues-down');
  });

  it('has a walkthrough whose buttons find the flow', async () => {
    await editor.runCommand('Millrace: Get Started');
    // A click may be lost while the walkthrough opens.
    for (let tries = 1; ; tries++) {
      await page.locator('.getting-started-step', { hasText: 'Write a flow' }).locator('.step-title').click();
      try {
        await editor.webview.getByText('A trigger, steps and a response').waitFor({ timeout: 8000 });
        break;
      } catch (error) {
        if (tries === 5) throw error;
      }
    }
    await editor.screenshots('get-started');
    await page.locator('.getting-started-step', { hasText: 'See it as a diagram' }).click();
    await page.locator('.getting-started-step').getByText('Open Diagram').click();
    await editor.webview.locator('.react-flow__node').first().waitFor();
  });
});
