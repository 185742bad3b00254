import assert from 'node:assert/strict';
import { openEditor } from '../support/editor.ts';

const files = {
  'millrace.yaml': `connectors:
  bank: { type: http, url: "https://bank.test" }
environments:
  staging:
    connectors:
      bank: { url: "https://staging.bank.test" }
`,
  'pay.flow.yaml': `flows:
  nightly:
    trigger:
      schedule: { cron: "30 1 * * MON-FRI", timeZone: Europe/London }
    steps:
      - publish: { queue: payments, body: { id: A1, amount: 10.50 } }

  pay:
    trigger:
      queue: { name: payments }
    params:
      id: text
      amount: number
    steps:
      - id: charge
        when: amount > 0
        http: { connector: bank, path: "/charges/\${id}" }
      - log: Charged \${amout}
`,
};

describe('writing a flow in VS Code', () => {
  let editor, page;
  const suggestion = (label) => page.locator('.suggest-widget.visible .monaco-list-row', { hasText: label }).first();

  async function hoverAt(line, column, text) {
    await editor.goTo(line, column);
    await editor.runCommand('Show or Focus Hover');
    await page.locator('.monaco-hover', { hasText: text }).waitFor();
  }

  before(async () => {
    editor = await openEditor(files);
    page = editor.page;
    await editor.openFile('pay.flow.yaml');
  });
  after(() => editor?.close());

  it('colours the name of a flow apart from other keys', async () => {
    await page.waitForFunction(() => {
      const spans = [...document.querySelectorAll('.editor-instance .view-line span span')];
      const colourOf = (text) =>
        getComputedStyle(spans.find((span) => span.textContent === text) ?? document.body).color;
      return ![colourOf('trigger'), colourOf('')].includes(colourOf('nightly'));
    });
  });

  it('underlines a mistake, counts it in the status bar, and lists it on a click', async () => {
    await page.locator('.squiggly-error').waitFor();
    await editor.statusBar.getByText('Millrace: 1 error').click();
    await page.locator('.markers-panel .monaco-list-row', { hasText: 'unknown-variable' }).waitFor();
    await editor.screenshots('problems');
    await editor.runCommand('View: Toggle Panel Visibility');
  });

  it("shows a cron's meaning", async () => {
    await hoverAt(4, 28, 'At 01:30, Monday through Friday');
    await editor.screenshots('hover');
  });

  it('completes a step, key after key, and then the fields of a result', async () => {
    await editor.goTo(19);
    await page.keyboard.type('      - htt');
    for (const label of ['http', 'connector', 'bank']) {
      await suggestion(label).waitFor();
      await page.keyboard.press('Enter');
    }
    await editor.line('bank').nth(1).waitFor();
    await page.keyboard.type('\npath: /receipts/${charge.');
    await suggestion('status').waitFor();
    await editor.screenshots('completion');
    await page.keyboard.press('Enter');
    await editor.line('charge.status').waitFor();
    assert.match(await editor.line('receipts').innerText(), /^\s{10}path:\s\/receipts\/\$\{charge\.status\}?$/);
  });

  it('checks in the environment that is picked', async () => {
    await editor.statusBar.getByText('No environment').click();
    await editor.pick('staging');
    await editor.statusBar.getByText('staging').waitFor();
    await hoverAt(17, 29, 'staging.bank.test');
  });

  it('generates params from a sample', async () => {
    await editor.goTo(12);
    await editor.runCommand('Millrace: Generate Params from a Sample');
    await page.getByText('Paste a JSON or XML body').first().waitFor();
    await page.locator('.quick-input-box input').fill('{ "card": { "holder": "Zoë" } }');
    await page.keyboard.press('Enter');
    await editor.line('card.holder').waitFor();
  });
});
