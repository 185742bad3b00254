import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { startEditorServer } from '../support/editor-server.ts';
import { openEditor } from '../support/editor.ts';
import { copyOfExample } from '../support/examples.ts';
import { order } from '../support/orders.ts';
import { freePort } from '../support/processes.ts';

/** VS Code drops a click that lands while it is refreshing its lenses. */
async function clickLens(lens, effect) {
  do await lens.click();
  while (await effect.waitFor({ timeout: 5000 }).catch(() => true));
}

describe('debugging in VS Code', () => {
  let editor, page, url, flowFile;
  const row = (text) => page.locator('.sidebar .monaco-list-row', { hasText: text }).first();
  const lens = (title) => page.locator('.codelens-decoration a:visible', { hasText: title }).first();
  const stoppedAt = (name) => page.locator('.debug-call-stack .monaco-list-row', { hasText: name }).waitFor();
  const showFlow = () => page.locator('.tab', { hasText: 'orders.flow.yaml' }).click();
  const post = (body = order) => fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body });

  async function stop() {
    await page.locator('.debug-toolbar .codicon-debug-stop').click();
    await page.locator('.debug-toolbar').waitFor({ state: 'hidden' });
  }

  before(async () => {
    const folder = copyOfExample('orders');
    const port = await freePort();
    url = `http://127.0.0.1:${port}/orders`;
    flowFile = path.join(folder, 'orders.flow.yaml');
    appendFileSync(path.join(folder, 'millrace.yaml'), `connectors:\n  api: { type: listener, port: ${port} }\n`);
    editor = await openEditor(folder);
    page = editor.page;
    await page.locator('.explorer-folders-view').getByText('orders.flow.yaml').dblclick();
    await lens('Send Request').waitFor();
  });
  after(() => editor?.close());

  it('runs on F5, stops at a breakpoint, shows values, steps, and frees the port on Stop', async () => {
    await editor.goTo(10);
    await page.keyboard.press('F9');
    await page.keyboard.press('F5');
    await editor.statusBar.getByText(new URL(url).host).waitFor();
    const answer = post();
    await stoppedAt('placeOrder: stop');
    await row(/amount.*19\.90/).waitFor();
    await editor.line('amount = 19.90').first().waitFor();
    await page.keyboard.press('F10');
    await stoppedAt('placeOrder: publish');
    // A hover is dropped if the line is drawn again under it.
    const value = page.locator('.debug-hover-widget', { hasText: '19.90' });
    do {
      await page.mouse.move(0, 0);
      await editor
        .line('when:')
        .getByText('amount')
        .first()
        .hover({ position: { x: 25, y: 5 } });
    } while (await value.waitFor({ timeout: 5000 }).catch(() => true));
    await editor.screenshots('debug-stopped');
    await page.keyboard.press('F11');
    await stoppedAt('recordOrder: log');
    await page.keyboard.press('F5');
    assert.equal((await answer).status, 202);
    await stop();
    await assert.rejects(post());
    await lens('Debug').waitFor();
    await editor.runCommand('Remove All Breakpoints');
    await editor.goTo(1);
  });

  it('starts the project to send a request, and shows the answer', async () => {
    await clickLens(lens('Send Request'), editor.line('id: id-1'));
    await lens(/Send$/).waitFor();
    await page.keyboard.press('Control+Enter');
    await editor.line('accepted: id-1').waitFor();
    await editor.screenshots('debug-send');
    await showFlow();
    await editor.runCommand('View: Close Editors in Other Groups');
  });

  it('lists runs with their steps, and saves one as a test', async () => {
    await post('{"id":"A-1002","amount":25000.00}');
    await editor.goTo(12);
    await page.keyboard.press('F9');
    await page.locator('.codicon-debug-breakpoint').first().waitFor();
    const answer = post();
    await stoppedAt('placeOrder: publish');
    await page
      .locator('.activitybar')
      .getByRole('tab', { name: /^Millrace/ })
      .click();
    await page.locator('.pane-header', { hasText: 'Queues' }).click();
    await row('TOO_LARGE').waitFor();
    await row('placeOrder #1').click();
    await row('orders.new ·').locator('.monaco-tl-twistie').click();
    await row('Input').waitFor();
    await row('placeOrder #1').hover();
    await editor.screenshots('debug-runs');
    await page.keyboard.press('F5');
    await answer;
    await row(/recordOrder #5.*ms/).waitFor();
    await editor.runCommand('Remove All Breakpoints');
    await row('Input').click();
    await editor.line('queue: orders.new').and(page.locator(':not(:has-text("publish"))')).waitFor();
    await row('placeOrder #3').hover();
    await row('placeOrder #3').getByLabel('Run Again').click();
    await row(/placeOrder #6.*TOO_LARGE/).waitFor();
    await row('placeOrder #1').hover();
    await row('placeOrder #1').getByLabel('Save as Flow Test').click();
    await editor.line('placeOrder answers 202').waitFor();
  });

  it('reloads on save, and keeps a breakpoint that has moved', async () => {
    await showFlow();
    await editor.goTo(12);
    await page.keyboard.press('F9');
    await editor.goTo(2);
    await page.keyboard.type('\n\n\n');
    await page.keyboard.press('Control+S');
    await page.locator('.repl').getByText('Reloaded.').waitFor();
    let isStopped = false;
    const stopped = stoppedAt('placeOrder: publish').finally(() => (isStopped = true));
    // VS Code tells the adapter of the move in its own time.
    while (!isStopped) await Promise.race([post(), stopped]);
    await editor.statusBar.getByText('Ln 15').waitFor();
    await editor.runCommand('Remove All Breakpoints');
    await page.keyboard.press('F5');
  });

  it('says when a save is refused', async () => {
    writeFileSync(flowFile, readFileSync(flowFile, 'utf8').replace('Recorded ${id}', 'Recorded ${di}'));
    await page.locator('.notification-toast', { hasText: 'last good version' }).waitFor();
    await editor.statusBar.getByText('Running the last good version').waitFor();
    assert.equal((await post()).status, 202);
    await stop();
  });

  it('offers to go to the error, or to proceed', async () => {
    await showFlow();
    await page.keyboard.press('F5');
    const dialog = page.locator('.monaco-dialog-box');
    await dialog.getByText('orders.flow.yaml:27').waitFor();
    await editor.screenshots('debug-proceed');
    await dialog.getByRole('button', { name: 'Go to Configuration' }).click();
    await editor.statusBar.getByText('Ln 27').waitFor();
    await clickLens(lens('Run'), dialog);
    await dialog.getByRole('button', { name: 'Proceed' }).click();
    await editor.statusBar.getByText(new URL(url).host).waitFor();
    assert.equal((await post()).status, 202);
    await showFlow();
    await clickLens(lens('Stop'), lens('Run'));
    writeFileSync(flowFile, readFileSync(flowFile, 'utf8').replace('${di}', '${id}'));
  });

  it('runs flow tests in the Testing panel, with differences, coverage and breakpoints', async () => {
    const wrong = '{ flow: placeOrder, request: { body: { id: B, amount: 1 } }, expect: { body: { accepted: C } } }';
    appendFileSync(flowFile.replace('.flow.', '.flowtest.'), `  is wrong: ${wrong}\n`);
    await editor.runCommand('Testing: Focus on Test Explorer View');
    await row('orders.flowtest.yaml').locator('.monaco-tl-twistie').click();
    await row('is wrong').waitFor();
    await editor.runCommand('Test: Run All Tests with Coverage');
    await row('placeOrder answers 202').locator('.codicon-testing-passed-icon').waitFor();
    await row('is wrong').locator('.codicon-testing-failed-icon').waitFor();
    await row(/orders\.flow\.yaml.*100\.00%/).waitFor();
    await page.locator('.panel .monaco-list-row', { hasText: 'body.accepted is not as expected' }).click();
    await page.locator('.panel .monaco-diff-editor .view-line', { hasText: '"accepted": "C"' }).first().waitFor();
    await editor.screenshots('debug-tests');

    await showFlow();
    await editor.goTo(27);
    await page.keyboard.press('F9');
    await editor.runCommand('Test: Debug All Tests');
    await stoppedAt('recordOrder: log');
    await stop();
  });
});

describe('a folder that is not trusted', () => {
  it('is checked, but runs no flow and no test', async () => {
    const flows = 'flows:\n  boot:\n    trigger: { startup: true }\n    steps:\n      - publish: { queue: started }\n';
    const files = { 'a.flow.yaml': flows, 'a.flowtest.yaml': 'tests:\n  boots: { flow: boot }\n' };
    const editor = await openEditor(files, startEditorServer({ asksForTrust: true }));
    const { page } = editor;
    const dialog = page.locator('.monaco-dialog-box', { hasText: /trust/i });
    async function refuseTrust() {
      await dialog.getByRole('button', { name: 'Cancel' }).click();
      await dialog.waitFor({ state: 'hidden' });
    }
    await page.locator('.explorer-folders-view').getByText('a.flow.yaml').click();
    await clickLens(page.locator('.codelens-decoration a', { hasText: 'Run' }), dialog);
    await refuseTrust();
    await editor.runCommand('Test: Run All Tests');
    await refuseTrust();
    assert.equal(existsSync(path.join(editor.folder, '.millrace')), false);
    assert.equal(await page.locator('.codicon-testing-passed-icon').count(), 0);
    await editor.close();
  });
});
