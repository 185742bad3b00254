import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { DiagramPage } from '../support/diagram.ts';
import { properties, settings } from '../support/diagrams.ts';
import { openEditor } from '../support/editor.ts';
import { until } from '../support/messaging/transport.ts';
import { freePort } from '../support/processes.ts';

const example = (name) => readFileSync(new URL(`../../examples/estate/${name}`, import.meta.url), 'utf8');
const estate = example('estate.xml');
const lineOf = (text) => estate.slice(0, estate.indexOf(text)).split('\n').length;
const flows = `flows:
  sell:
    trigger: { http: { method: POST, path: /sales } }
    steps:
      - publish: { output: Till.Sales }
  book:
    trigger: { input: { application: Ledger, name: Sales } }
    steps:
      - log: Booked
`;

describe('an Enactor diagram in VS Code', () => {
  let editor, diagram, origin;

  before(async () => {
    const port = await freePort();
    origin = `http://127.0.0.1:${port}`;
    const servers = ['Server.BackOffice', 'Server.EstateManager', 'Mailer'];
    editor = await openEditor({
      'estate.xml': estate,
      'enactor.xml': properties(Object.fromEntries(servers.map((name) => [`${name}.URL.Base`, origin]))),
      'millrace.yaml': `${settings}connectors:\n  api: { type: listener, port: ${port} }\n`,
      'sales.flow.yaml': flows,
    });
    diagram = new DiagramPage(editor);
    await editor.openFile('estate.xml');
  });
  after(() => editor?.close());

  const sell = () => fetch(`${origin}/sales`, { method: 'POST', body: 'A sale' });
  const device = (text) => editor.page.locator('.sidebar .monaco-list-row', { hasText: text });

  it('traces a route', async () => {
    await editor.goTo(lineOf('<core:output>Sales'), 36);
    await editor.runCommand('Millrace: Trace Route');
    await editor.page.getByText('on BACK_OFFICE, through HttpBackOffice').waitFor();
    await editor.screenshots('enactor-route');
    await editor.page.keyboard.press('Escape');
  });

  it('colours an expression', async () => {
    await editor.goTo(lineOf('getConfigValue'));
    const piece = (text) => editor.line('getConfigValue').first().getByText(text, { exact: true });
    const colourOf = (text) => piece(text).evaluate((span) => getComputedStyle(span).color);
    const colours = async () => new Set(await Promise.all(['#{', 'getConfigValue', "'ESTATE_MANAGER'"].map(colourOf)));
    await until(
      async () => (await colours()).size === 3,
      () => 'three colours',
    );
  });

  it('runs on F5 in the text', async () => {
    await editor.page.keyboard.press('F5');
    await editor.statusBar.getByText(origin).waitFor();
    await editor.page.keyboard.press('Shift+F5');
    await editor.statusBar.getByText(origin).waitFor({ state: 'detached' });
  });

  const connection = '[data-link="application:Till → queue:TillSales"]';
  const queueConnector = 'Queue connector: Till to back office';

  it('takes breakpoints on a connection and a queue connector in the picture, and runs on F5 there', async () => {
    await diagram.open('estate.xml');
    await diagram.button('Fit').click();
    await diagram.find(`${connection} .hit`).dispatchEvent('click');
    await diagram.button('Toggle breakpoint').click();
    await diagram.find(`${connection} .breakpoint`).waitFor({ state: 'attached' });
    await diagram.node(queueConnector).click();
    await diagram.press('b');
    await diagram.find('.stop.breakpoint').waitFor();
    await diagram.press('F5');
    await editor.statusBar.getByText(origin).waitFor();
  });

  it('stops at each, with the message in view', async () => {
    const resume = () => editor.page.locator('.debug-toolbar .codicon-debug-continue').dispatchEvent('click');
    const answered = sell();
    await diagram.find(`.paused${connection}`).waitFor({ state: 'attached' });
    await editor.page.locator('.debug-variables').getByText('A sale').first().waitFor();
    await editor.screenshots('enactor-paused');
    await resume();
    assert.equal((await answered).status, 204);
    await diagram.nodeThatIs('paused', queueConnector).waitFor();
    await editor.runCommand('Remove All Breakpoints');
    await diagram.find('.breakpoint').first().waitFor({ state: 'detached' });
    await resume();
    await diagram.node('Application: Sales ledger, ESTATE_MANAGER, input Sales, output Receipts, 1 run').waitFor();
  });

  it('shows a sale waiting while a device is offline', async () => {
    await editor.runCommand('Millrace: Take a Device Offline');
    await editor.pick('ESTATE_MANAGER');
    await editor.page.locator('.repl').getByText('ESTATE_MANAGER is offline').first().waitFor();
    await sell();
    await diagram.nodeThatIs('has-failed', 'Queue connector: Back office to estate').waitFor();
    await diagram.node('Queue: StoreTransactions, StoreSales, 1 message waiting').waitFor();
    await diagram.node('Queue connector: Till to back office, POS, every 1000 ms, 2 messages').waitFor();
  });

  it('groups the Queues view by device, and brings one back from there', async () => {
    await editor.runCommand('Focus on Queues View');
    await device(/ESTATE_MANAGER.*offline/).hover();
    await editor.screenshots('enactor-offline');
    await device(/ESTATE_MANAGER.*offline/)
      .getByRole('button', { name: /online/i })
      .click();
    await diagram.node('Queue: StoreTransactions, StoreSales, 0 messages waiting').waitFor();
    await diagram.node('Application: Sales ledger, ESTATE_MANAGER, input Sales, output Receipts, 2 runs').waitFor();
    await editor.runCommand('Debug: Stop');
    await editor.statusBar.getByText(origin).waitFor({ state: 'detached' });
  });

  it('runs one device type', async () => {
    await editor.openFile('sales.flow.yaml');
    await editor.runCommand('Millrace: Run One Device Type');
    await editor.pick('POS');
    await editor.statusBar.getByText(origin).waitFor();
    assert.equal((await sell()).status, 204);
    await editor.screenshots('enactor-one-device');
    await editor.runCommand('Debug: Stop');
  });
});
