import assert from 'node:assert/strict';
import { readFileSync, watch } from 'node:fs';
import path from 'node:path';
import { DiagramPage } from '../support/diagram.ts';
import { openEditor } from '../support/editor.ts';
import { chainsOf } from '../support/estates.ts';
import { until } from '../support/messaging/transport.ts';

const file = 'pay é #2.flow.yaml';
const text = `flows:
  pay:
    trigger:
      http: { method: POST, path: /payments }
    params:
      amount: number
    steps:
      # The bank's limit.
      - id: charge
        http: { connector: bank, path: /charges } # live
      - log: Charged <b>\${amount}</b>
      - id: tell
        publish: { queue: paid }
    response:
      status: 201

  book:
    trigger:
      queue: { name: paid }
    steps:
      - wait: 1ms
`;
const settings = 'connectors:\n  bank: { type: http, url: "https://bank.example.com" }\n';
const estate = chainsOf(2);

describe('the diagram in VS Code', () => {
  let editor, diagram;
  const violations = [];

  before(async () => {
    editor = await openEditor({ [file]: text, 'millrace.yaml': settings, 'estate.xml': estate });
    editor.page.on(
      'console',
      (message) => /Content Security Policy.*'none'|style-src/.test(message.text()) && violations.push(message.text()),
    );
    diagram = new DiagramPage(editor);
    await editor.runCommand('View: Close Primary Side Bar');
    await diagram.open(file);
  });
  after(() => editor?.close());

  /** Does what writes a file, and gives the file once it passes the test. */
  async function written(name, write, isDone) {
    let watcher;
    const content = new Promise((resolve) => {
      watcher = watch(editor.folder, (_, changed) => {
        const now = changed === name && readFileSync(path.join(editor.folder, name));
        if (now && isDone(now.toString())) resolve(now);
      });
    });
    await write();
    return content.finally(() => watcher.close());
  }

  /** It waits for the picture too, since an edit from an older one is refused. */
  async function undoUntilGone(line, node) {
    await diagram.node(node).waitFor();
    await diagram.find('#canvas').focus();
    await diagram.press('Control+z');
    await editor.line(line).waitFor({ state: 'detached' });
    await diagram.node(node).waitFor({ state: 'detached' });
  }

  it('shows a label as text', async () => {
    assert.equal(await diagram.find('text').filter({ hasText: '<b>' }).textContent(), 'Charged <b>${amount}</b>');
    assert.equal(await diagram.find('.item b').count(), 0);
  });

  it('selects in the text what is clicked, and in the diagram what the cursor is in', async () => {
    await diagram.node('Publish: tell').click();
    await editor.page.locator('.editor-instance .active-line-number', { hasText: /^12$/ }).waitFor();
    await editor.line('path: /charges').click();
    await diagram.nodeThatIs('selected', 'HTTP call: charge').waitFor();
    await editor.screenshots('diagram-flow');
  });

  it('follows typing without moving what is above it, and shows a problem on its node', async () => {
    const before = await diagram.node('HTTP call: charge').boundingBox();
    await editor.goTo(11, 32);
    await editor.page.keyboard.type('x');
    await diagram.nodeThatIs('has-error', 'Log, Charged <b>${amounxt}').waitFor();
    assert.deepEqual(await diagram.node('HTTP call: charge').boundingBox(), before);
    await diagram.press('Backspace');
    await diagram.find('.has-error').waitFor({ state: 'detached' });
  });

  it('keeps the last good picture, marked stale, through a syntax error', async () => {
    await editor.goTo(7, 11);
    await editor.page.keyboard.type(' [');
    await diagram.find('#canvas.stale').waitFor();
    await diagram.find('.banner').getByText('Out of date.').waitFor();
    assert.equal(await diagram.node('HTTP call: charge').count(), 1);
    await editor.screenshots('diagram-stale');
    await diagram.press('End', 'Shift+Home', 'Backspace');
    await editor.page.keyboard.insertText('steps:');
    await diagram.find('#canvas:not(.stale)').waitFor();
  });

  it('completes an expression in a form, and saves just that value', async () => {
    await diagram.node('HTTP call: charge').dblclick();
    await diagram.field('path').click();
    await diagram.press('End');
    await editor.page.keyboard.type('/${am');
    await editor.webview.getByRole('option', { name: /^amount/ }).waitFor();
    await editor.screenshots('diagram-form');
    await diagram.press('Tab', '}');
    const saved = await written(
      file,
      () => diagram.press('Control+s'),
      (now) => now.includes('/charges/'),
    );
    assert.equal(String(saved), text.replace('/charges', '"/charges/${amount}"'));
    await undoUntilGone('/charges/', 'HTTP call: charge, GET bank /charges/');
    await diagram.button('Close properties').click();
  });

  it('adds a step from the palette, and undoes it', async () => {
    await diagram.button('Add a step before tell').click();
    await editor.webview.getByRole('option', { name: 'SQL' }).waitFor();
    await editor.screenshots('diagram-palette');
    await editor.webview.getByRole('option', { name: 'SQL' }).click();
    await diagram.nodeThatIs('selected', 'SQL').waitFor();
    await editor.line('- sql: select 1').waitFor();
    await undoUntilGone('- sql:', 'SQL');
    await diagram.button('Close properties').click();
  });

  const lineAt = (number) => editor.page.locator('.editor-instance .view-line').filter({ hasText: number });
  const topOf = async (line) => (await lineAt(line).boundingBox()).y;

  it('moves a step by dragging, with its comment', async () => {
    await diagram.drag(diagram.node('HTTP call: charge'), diagram.button('Add a step after tell'));
    await diagram.nodeThatIs('selected', 'HTTP call: charge').waitFor();
    await diagram.button('Add a step after charge').waitFor({ state: 'attached' });
    assert.ok((await topOf("The bank's limit")) > (await topOf('publish:')));
    await diagram.find('#canvas').focus();
    await diagram.press('Control+z');
    await diagram.button('Add a step after tell').waitFor({ state: 'attached' });
  });

  it('links only to what a jump can reach', async () => {
    await diagram.node('HTTP call: charge').click();
    await diagram.drag(diagram.button('Link to a step or flow'), diagram.node('Publish: tell'), async () => {
      await diagram.nodeThatIs('dim', 'Wait').waitFor();
      await diagram.nodeThatIs('lit', 'Publish: tell').waitFor();
    });
    await editor.line('- goto: tell').waitFor();
    await undoUntilGone('- goto: tell', 'Handler');
  });

  it('is worked by keyboard alone, and says what is selected', async () => {
    await diagram.press('Home', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowDown');
    await diagram.find('[data-announcer]').getByText('Log, Charged').waitFor({ state: 'attached' });
    await diagram.press('Alt+ArrowDown');
    await diagram.button('Add a step after Log').waitFor({ state: 'attached' });
    await diagram.press('Delete');
    await editor.line('log: Charged').waitFor({ state: 'detached' });
    await diagram.node('Log').waitFor({ state: 'detached' });
    await diagram.press('Home', ' ');
    await diagram.node('Flow: pay, 2 steps, collapsed').waitFor();
    await diagram.press(' ');
    await diagram.node('Publish: tell').waitFor();
    await diagram.press('/');
    await editor.page.keyboard.type('paid');
    await diagram.find('.search').getByText('2 found').waitFor();
    await diagram.press('Enter');
    await diagram.nodeThatIs('selected', 'Publish: tell').waitFor();
    await diagram.press('Escape');
  });

  it('maps a variable to a field of a pasted sample, with a preview', async () => {
    await diagram.node('Response: Respond 201').dblclick();
    await diagram.button('Map the body').click();
    await diagram.field('Sample of request.body').fill('{"amount": 10.50, "payer": {"name": "Ada"}}');
    await diagram.field('Sample of the body to send').fill('{"total": 1, "who": "x"}');
    await diagram.button('Add the fields of this sample').click();
    await diagram.field('who').waitFor();
    await diagram.drag(diagram.button('amount'), diagram.field('total'));
    await editor.line('total: ${amount}').waitFor();
    await diagram.find('.preview').getByText('10.50').waitFor();
    await diagram.button('request.body.payer.name').click();
    await diagram.button('Map request.body.payer.name to who').click();
    await diagram.find('.preview').getByText('"Ada"').waitFor();
    assert.equal(await diagram.find('.preview pre').textContent(), '{\n  "total": 10.50,\n  "who": "Ada"\n}');
    await editor.screenshots('diagram-mapping');
    await diagram.button('Close mapping').click();
    await diagram.button('Close properties').click();
  });

  it('shows a minimap on request', async () => {
    await diagram.button('Minimap').click();
    await diagram.find('.react-flow__minimap-node').first().waitFor();
    await editor.screenshots('diagram-minimap');
    await diagram.button('Minimap').click();
    await diagram.find('.react-flow__minimap').waitFor({ state: 'detached' });
  });

  it('draws the project, and links a flow to a service', async () => {
    await diagram.button('Project').click();
    await diagram.node('Dead letters: paid.dlq').waitFor();
    await diagram.node('Flow: book').click();
    await editor.screenshots('diagram-project');
    await diagram.drag(diagram.find('[data-node="flow:book"] .outlet'), diagram.node('HTTP service: bank'), () =>
      diagram.nodeThatIs('dim', 'Listener: api').waitFor(),
    );
    await diagram.find('[data-link="flow:book → connector:bank"]').waitFor({ state: 'attached' });
    await diagram.button('Flows').click();
  });

  for (const [format, start] of [
    ['svg', '<svg'],
    ['png', '\x89PNG'],
  ]) {
    it(`exports ${format}`, async () => {
      await diagram.button('Export').click();
      await diagram.button(`Export as ${format.toUpperCase()}`).click();
      const confirm = () => editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
      const bytes = await written(`pay é #2.${format}`, confirm, (now) => /<\/svg>|IEND/.test(now));
      assert.equal(bytes.toString('latin1', 0, 4), start);
    });
  }

  describe('of Enactor connections', () => {
    before(async () => {
      await editor.runCommand('File: Save All Files');
      await editor.page.locator('.tab.dirty').first().waitFor({ state: 'detached' });
      await diagram.open('estate.xml');
      await diagram.button('Fit').click();
    });

    it('writes the position of a node that is dragged, and nothing else', async () => {
      await diagram.drag(diagram.node('Queue: Local0'), { x: 0, y: -60 });
      await editor.page.locator('.tab.dirty', { hasText: 'estate.xml' }).first().waitFor();
      const saved = await written(
        'estate.xml',
        () => diagram.press('Control+s'),
        (now) => now !== estate && now.endsWith('s>\n'),
      );
      const [moved] = /<core:x>\d+<\/core:x><core:y>-\d+/.exec(String(saved));
      assert.equal(String(saved), estate.replace('<core:x>340</core:x><core:y>60', moved));
    });

    it('links an output to a queue, and not to a connector', async () => {
      await diagram.node('Application: Till0').click();
      await diagram.drag(diagram.find('[data-node="application:Till0"] .outlet'), diagram.node('Queue: Local1'), () =>
        diagram.nodeThatIs('dim', 'Queue connector: Up1').waitFor(),
      );
      await diagram.find('.selected[data-link="application:Till0 → queue:Local1"]').waitFor({ state: 'attached' });
      await diagram.press('Delete');
      await diagram.find('[data-link="application:Till0 → queue:Local1"]').waitFor({ state: 'detached' });
    });

    it('lights a traced route', async () => {
      await diagram.node('Application: Till0').click();
      await diagram.button('Trace route').click();
      await diagram.nodeThatIs('lit', 'Application: Ledger0').waitFor();
      assert.equal(await diagram.find('.item.dim').count(), 5);
      await diagram.button('Show everything').click();
    });

    it('filters by device type, and lists providers in the outline', async () => {
      await editor.webview.getByRole('combobox', { name: 'Device type' }).selectOption('CENTRE');
      await diagram.node('Application: Till0').waitFor({ state: 'detached' });
      const middle = async () => {
        const [canvas, queue] = await Promise.all([
          diagram.find('#canvas').boundingBox(),
          diagram.node('Queue: Central0').boundingBox(),
        ]);
        return canvas.x + canvas.width / 2 - queue.x - queue.width;
      };
      await until(
        async () => (await middle()) > 0,
        () => 'what is left to come to the middle',
      );
      await diagram.button('Outline').click();
      await diagram.button('Jdbc Database').waitFor();
      await editor.screenshots('diagram-enactor');
      await diagram.button('Jdbc Database').click();
      assert.equal(await diagram.field('connectionFactoryClassName').inputValue(), 'example.JdbcFactory');
    });
  });

  describe('everywhere', () => {
    it('takes the colours of a high-contrast theme', async () => {
      await editor.runCommand('Preferences: Color Theme');
      await editor.page.locator('.quick-input-box input').fill('Dark High Contrast');
      await diagram.find('body.vscode-high-contrast').waitFor();
      const stroke = await diagram
        .find('.item:not(.selected) .card .outline')
        .first()
        .evaluate((card) => getComputedStyle(card).stroke);
      assert.equal(stroke, 'rgb(111, 195, 223)');
      // It was only a preview, so other tests keep their theme.
      await diagram.press('Escape');
    });

    it('keeps within its content security policy', () => assert.deepEqual(violations, []));
  });
});
